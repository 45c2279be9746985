// `contactAcceleration` starts at 0, and is written between steps by collisions/solver.ts.
export function restart(): void {}

export function update(): void {}
