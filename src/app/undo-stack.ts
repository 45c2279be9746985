/** Older states are forgotten. */
const MAX_STATES = 200;

/** The states before the user's edits. The edits of one gesture, such as a drag along a slider, are undone together. */
export class UndoStack<State> {
  /** Identifies the present gesture. */
  gesture = 0;
  readonly states: Record<'undo' | 'redo', State[]> = { undo: [], redo: [] };
  private recordedGesture: number | undefined;

  record(before: State, gesture: number): void {
    const { undo, redo } = this.states;
    if (gesture !== this.recordedGesture && undo.push(before) > MAX_STATES) undo.shift();
    this.recordedGesture = gesture;
    redo.length = 0;
  }

  /** Drops the state that has been restored, and keeps the one that it replaced for the way back. */
  move(direction: 'undo' | 'redo', replaced: State): void {
    this.states[direction].pop();
    this.states[direction === 'undo' ? 'redo' : 'undo'].push(replaced);
    this.recordedGesture = undefined;
  }

  clear(): void {
    this.states.undo.length = this.states.redo.length = 0;
    this.recordedGesture = undefined;
  }
}
