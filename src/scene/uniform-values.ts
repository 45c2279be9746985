/** The values of a WGSL struct, by member name. */
export type UniformValues = {
  [member: string]: number | readonly number[] | UniformValues | readonly UniformValues[];
};
