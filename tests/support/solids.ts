/** The lists of a mesh of quads over the unit square, whose vertex at (u, v) is `pointAt(u, v)`. */
export function surfaceMesh(columns: number, rows: number, pointAt: (u: number, v: number) => number[]) {
  const at = (column: number, row: number) => row * (columns + 1) + column;
  return {
    vertices: Array.from({ length: at(columns, rows) + 1 }, (_, index) =>
      pointAt((index % (columns + 1)) / columns, Math.floor(index / (columns + 1)) / rows),
    ),
    faces: Array.from({ length: columns * rows }, (_, index) => {
      const [column, row] = [index % columns, Math.floor(index / columns)];
      return [at(column, row), at(column + 1, row), at(column + 1, row + 1), at(column, row + 1)];
    }),
  };
}

/** A closed ring about Z, with a centre circle of radius 2 m and a tube of 1 m. It has 4 n² triangles. */
export const torusMesh = (n: number) =>
  surfaceMesh(2 * n, n, (u, v) => {
    const [around, tube] = [2 * Math.PI * (u % 1), 2 * Math.PI * (v % 1)];
    const radius = 2 + Math.cos(tube);
    return [radius * Math.cos(around), radius * Math.sin(around), Math.sin(tube)];
  });
