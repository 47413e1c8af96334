/** Every marker that makes GitHub Actions skip a commit. */
const MARKER = /[ \t]*\[(skip ci|ci skip|no ci|skip actions|actions skip)\]|^skip-checks: ?true\s*$/im;

export const skipsCi = (message: string) => MARKER.test(message);

export const skippingCi = (message: string) => `${message.trimEnd()}\n\n[skip ci]`;

export function runningCi(message: string): string {
  let rest = message;
  // Taking one marker out can join the halves of another.
  while (skipsCi(rest)) rest = rest.replace(MARKER, "");
  return rest.trim();
}
