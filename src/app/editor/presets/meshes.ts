// The meshes that presets are made of.

/** The lower half of the unit sphere, as a mesh. */
export function bowl(rings = 8, sides = 24): { vertices: number[][]; faces: number[][] } {
  const around = Array.from({ length: rings * sides }, (_, index) => {
    const [down, turn] = [(Math.floor(index / sides) * Math.PI) / (2 * rings), (2 * Math.PI * index) / sides];
    const vertex = [Math.cos(down) * Math.cos(turn), Math.cos(down) * Math.sin(turn), -Math.sin(down)];
    return vertex.map((value) => Number(value.toFixed(4)) + 0);
  });
  const faces = around.map((_, index) => {
    const next = index - (index % sides) + ((index + 1) % sides);
    return index + sides < around.length
      ? [index, index + sides, next + sides, next]
      : [index, around.length, next];
  });
  return { vertices: [...around, [0, 0, -1]], faces };
}

/** A cone of quads about 1 m long, open at both ends, whose narrow top is at the origin. Its hem waves, so that it folds. */
export function flaredTube(around: number, rings: number): object {
  const corners = (columns: number): number[][] =>
    Array.from({ length: around * (rings - 1) }, (_, face) => {
      const [row, column] = [Math.floor(face / around) * columns, face % around];
      return [
        row + column,
        row + columns + column,
        row + columns + ((column + 1) % columns),
        row + ((column + 1) % columns),
      ];
    });
  const vertices = Array.from({ length: around * rings }, (_, at) => {
    const [angle, down] = [(2 * Math.PI * at) / around, Math.floor(at / around) / (rings - 1)];
    const radius = 0.25 + down * (0.55 + 0.03 * Math.cos(5 * angle));
    return [radius * Math.cos(angle), radius * Math.sin(angle), -0.8 * down].map(
      (value) => Number(value.toFixed(3)) + 0,
    );
  });
  const uvs = Array.from({ length: (around + 1) * rings }, (_, at) =>
    [(2 * (at % (around + 1))) / around, (-0.5 * Math.floor(at / (around + 1))) / (rings - 1) + 0.5].map(
      (value) => Number(value.toFixed(3)),
    ),
  );
  return { vertices, faces: corners(around), uvs, uvFaces: corners(around + 1) };
}
