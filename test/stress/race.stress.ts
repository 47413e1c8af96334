import { test } from "../support/hosted.ts";
import { raceForOneAnswer, raceWithGoals } from "./race.ts";

test("fifty runs with a goal each lose none, and do each once", ({ host }) => raceWithGoals(host, 50));

test("fifty runs for one answer take it once", ({ host }) => raceForOneAnswer(host, 50));
