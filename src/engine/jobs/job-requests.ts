import type { Fact } from "../../core/facts.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Submit } from "../runtime.ts";

interface Request {
  facts: Fact[];
  resolve(snapshot: Snapshot): void;
  reject(error: unknown): void;
}

/** What running jobs ask to have committed. It goes through their own tick, which can then start the work at once. */
export function jobRequests() {
  const waiting: Request[] = [];
  let taken: Request[] = [];
  let failure: { error: unknown } | undefined;
  let wake = () => {};

  const submit: Submit = (facts) =>
    new Promise((resolve, reject) => {
      if (failure) reject(failure.error);
      else waiting.push({ facts, resolve, reject });
      wake();
    });

  return {
    submit,
    arrival: () =>
      new Promise<void>((resolve) => {
        wake = resolve;
        if (waiting.length > 0) resolve();
      }),
    take() {
      const requests = waiting.splice(0);
      taken = requests;
      const answer = (snapshot: Snapshot) => {
        for (const { resolve } of requests) resolve(snapshot);
      };
      return { facts: requests.flatMap(({ facts }) => facts), answer };
    },
    refuse(error: unknown): void {
      failure = { error };
      for (const { reject } of [...taken, ...waiting]) reject(error);
    },
  };
}
