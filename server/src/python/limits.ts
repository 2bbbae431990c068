/** Limits count work, never time, so that results are the same on every machine. */
export const MAX_STEPS_PER_RUN = 150_000;
/** Once a run has taken this many steps, a costly loop takes its items together. */
export const STEPS_BEFORE_HURRYING = 30_000;
export const STEPS_OF_A_COSTLY_LOOP = 1_000;
export const STEPS_OF_A_COSTLY_CALL = 300;
/** In each run, for the methods that may have set one field of an object that is made on first use. */
export const STEPS_FOR_A_FIELDS_WRITERS = 3_000;
export const MAX_START_UP_STEPS = 450_000;
export const MAX_TOOL_STEPS = 600_000;
/** The last of each total, so that a few costly runs do not leave the many cheap ones unread. */
export const STEPS_KEPT_FOR_SHORT_RUNS = 100_000;
export const MAX_STEPS_PER_SHORT_RUN = 3_000;
export const MAX_STATEMENTS_GIVEN_UP = 3;
export const MAX_CALL_DEPTH = 40;
export const MAX_ROUNDS_TO_FIXED_POINT = 8;
export const MAX_UNROLLED_ITEMS = 200;
export const MAX_LIST_ITEMS = 2_000;
export const MAX_OPTIONAL_STRINGS = 200;
export const MAX_UNION_OPTIONS = 64;
export const MAX_STRING_VARIANTS = 16;
export const MAX_TEXT_PARTS = 64;
export const MAX_TEXT_LENGTH = 100_000;

export class OutOfSteps extends Error {}
