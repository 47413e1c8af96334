import type { Dice } from "../dice.ts";
import type { Oracle } from "../oracle/oracle.ts";
import type { Clock } from "./clock.ts";
import type { GitHub } from "./github.ts";
import type { Remote } from "./remote.ts";
import type { Scenario } from "./scenario.ts";

/** One simulated world. */
export interface Sim {
  dice: Dice;
  clock: Clock;
  scenario: Scenario;
  remote: Remote;
  github: GitHub;
  oracle: Oracle;
  /** How many things people have yet to do, and whether faults have stopped. */
  actsLeft: number;
  isCalm: boolean;
  /** Whether a fault of this name strikes now. It is counted and told if so. */
  strikes(fault: string, percent: number, where?: string): boolean;
  /** Lets a person act at this very moment. */
  interrupt(): void;
  /** Starts a run now, as the hourly schedule does. */
  sweep(): void;
  /** A word that occurs nowhere else, by which the oracle follows a text. */
  unique(prefix: string): string;
  count(what: string): void;
  tell(line: string): void;
}

/** One process: a run of the Action, or a command in a terminal. */
export interface Run {
  name: string;
  started: number;
  /** How far its clock is ahead. */
  skew: number;
  status: "alive" | "crashed" | "ended";
  /** Whether one of its calls has failed, or has hung for minutes. */
  wasHurt: boolean;
  wasStalled: boolean;
}
