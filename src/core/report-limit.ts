/** Above all that the engine writes itself, of which the largest is a step's result. */
export const MAX_REPORT_BYTES = 4 * 1024 * 1024;

/** Why a report of that size is not read, if it is not. */
export function reportRefusal(name: string, bytes: number): string | undefined {
  if (bytes <= MAX_REPORT_BYTES) return undefined;
  return `The report ${name} is larger than the limit of 4 MiB, and was not read. Move the bulk to another file and refer to it.`;
}
