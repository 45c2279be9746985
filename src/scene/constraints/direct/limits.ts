// The direct solver's numbers that a scene's warnings and memory depend on, apart from the code that only its runs load.

/** The particles of a line that one workgroup solves as a whole. A link's pull fades by 10⁻⁶ over half as many. */
export const MAX_WINDOW = 2048;

/** The most k dt²/m that a cloth's shear or bend links can have. They are explicit springs, and share the limit of stability. */
export const MAX_EXPLICIT_SPRING = 0.25;
/** The same for b dt/m and for f dt/m. */
export const MAX_EXPLICIT_DAMPER = 0.03;
