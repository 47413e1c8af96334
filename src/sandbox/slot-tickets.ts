import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { writeWhole } from "../files/write-whole.ts";

// A ticket is a listening socket whose name gives its place in the queue, with a note beside it. The kernel closes the
// socket however its process ends, which is how others learn that the place is free.

export interface Note {
  label: string;
  pid: number;
  since: string;
  state: "waiting" | "holding";
}

export interface Ticket {
  name: string;
  write(state: Note["state"]): void;
  release(): void;
}

/** Someone else's ticket. */
export interface Watched {
  note(): Note | undefined;
  ended: Promise<void>;
  stop(): void;
}

const BUSY_RETRY_MS = 200;

export function ticketNames(dir: string): string[] {
  return readdirSync(dir)
    .filter((name) => /^\d{9}-[\da-f]{8}$/.test(name))
    .sort();
}

/** Takes a ticket behind all others. Whoever ends up behind it is sure to see it. */
export async function takeTicket(dir: string, label: string): Promise<Ticket> {
  for (;;) {
    const id = randomBytes(4).toString("hex");
    const watchers = new Set<Socket>();
    const server = createServer((socket) => {
      watchers.add(socket.on("error", () => {}).on("close", () => watchers.delete(socket)));
    });
    // It gets its name only once it listens, or others would take it for a crashed process's.
    await once(server.listen(join(dir, id)), "listening");
    const place = Number.parseInt(ticketNames(dir).at(-1) ?? "0", 10) + 1;
    const name = `${String(place).padStart(9, "0")}-${id}`;
    const path = join(dir, name);
    const ticket: Ticket = {
      name,
      write(state) {
        const note: Note = { label, pid: process.pid, since: new Date().toISOString(), state };
        writeWhole(`${path}.json`, JSON.stringify(note));
      },
      release() {
        server.close();
        for (const socket of watchers) socket.destroy();
        remove(path);
      },
    };
    try {
      ticket.write("waiting");
      renameSync(join(dir, id), path);
      // A later ticket that is already there may have counted those ahead of it without this one.
      if (ticketNames(dir).at(-1) === name) return ticket;
    } catch (error) {
      ticket.release();
      throw error;
    }
    ticket.release();
  }
}

/** Watches those of the named tickets that are alive, in order, and clears away the rest. */
export async function watchTickets(dir: string, names: string[]): Promise<Watched[]> {
  const watched = await Promise.all(names.map((name) => watch(join(dir, name))));
  return watched.filter((ticket) => ticket !== undefined);
}

async function watch(path: string): Promise<Watched | undefined> {
  const socket = connect(path).on("error", () => {});
  const closed = new Promise<void>((resolve) => socket.on("close", () => resolve()));
  const code = await once(socket, "connect").then(
    () => undefined,
    (error: NodeJS.ErrnoException) => error.code,
  );
  if (code === "ECONNREFUSED" || code === "ENOENT") return void remove(path);
  // Any other error, such as a full backlog, leaves it open whether the process lives.
  const ended = code ? sleep(BUSY_RETRY_MS) : closed;
  return { note: () => readNote(path), ended, stop: () => socket.destroy() };
}

function readNote(path: string): Note | undefined {
  try {
    return JSON.parse(readFileSync(`${path}.json`, "utf8"));
  } catch {
    // Its process has just released it.
    return undefined;
  }
}

function remove(path: string): void {
  for (const file of [`${path}.json`, path]) rmSync(file, { force: true });
}
