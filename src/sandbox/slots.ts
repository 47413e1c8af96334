import { lstatSync, mkdirSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";
import { Failure } from "../core/failure.ts";
import { type Note, takeTicket, ticketNames, type Watched, watchTickets } from "./slot-tickets.ts";

/** `since` is when it got its slot, or began to wait. */
export type SlotUser = Omit<Note, "state">;

export interface SlotStatus {
  capacity: number;
  holders: SlotUser[];
  waiting: SlotUser[];
}

export interface SlotRequest {
  label: string;
  /** Ends the wait, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called once, if no slot is free. */
  onWait?(holders: SlotUser[]): void;
  dir?: string;
}

const MEMORY_PER_SLOT = 2 * 2 ** 30;

/** A socket's path has at most 103 bytes on macOS, and a ticket's name takes 19. */
const MAX_DIR_BYTES = 84;

/** Runs `action` in one of the slots that this user's processes share, first come, first served. Do not nest it. */
export async function withSlot<T>(request: SlotRequest, action: () => Promise<T>): Promise<T> {
  return inQueue(slotsFolder(request.dir), slotCapacity(), request, action);
}

/** Runs `action` while no other does under this short name. It may take a slot, but a slot's holder takes no turn. */
export async function withTurn<T>(name: string, request: SlotRequest, action: () => Promise<T>): Promise<T> {
  return inQueue(slotsFolder(`${slotsFolder(request.dir)}/${name}`), 1, request, action);
}

async function inQueue<T>(dir: string, capacity: number, request: SlotRequest, action: () => Promise<T>): Promise<T> {
  request.signal?.throwIfAborted();
  const ticket = await takeTicket(dir, request.label);
  try {
    for (let onWait = request.onWait; ; onWait = undefined) {
      const names = ticketNames(dir).filter((name) => name < ticket.name);
      if (names.length < capacity) break;
      const ahead = await watchTickets(dir, names);
      try {
        if (ahead.length < capacity) break;
        onWait?.(users(ahead.slice(0, capacity).map(({ note }) => note())));
        await firstEnding(ahead, request.signal);
      } finally {
        for (const other of ahead) other.stop();
      }
    }
    ticket.write("holding");
    return await action();
  } finally {
    ticket.release();
  }
}

export async function slotStatus(dir?: string): Promise<SlotStatus> {
  const capacity = slotCapacity();
  const folder = slotsFolder(dir);
  const tickets = await watchTickets(folder, ticketNames(folder));
  for (const ticket of tickets) ticket.stop();
  const notes = tickets.map(({ note }) => note());
  const those = (state: Note["state"]) => users(notes.filter((note) => note?.state === state));
  return { capacity, holders: those("holding"), waiting: those("waiting") };
}

function users(notes: (Note | undefined)[]): SlotUser[] {
  return notes.flatMap((note) => (note ? { label: note.label, pid: note.pid, since: note.since } : []));
}

async function firstEnding(tickets: Watched[], signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  const { promise: aborted, resolve } = Promise.withResolvers<void>();
  const wake = () => resolve();
  signal?.addEventListener("abort", wake);
  await Promise.race([aborted, ...tickets.map(({ ended }) => ended)]);
  signal?.removeEventListener("abort", wake);
  signal?.throwIfAborted();
}

function slotCapacity(): number {
  const given = process.env.FORGELINE_SLOTS;
  if (given && !/^[1-9]\d*$/.test(given)) {
    throw new Failure(`FORGELINE_SLOTS is ${JSON.stringify(given)}. Set it to a whole number from 1 up, or unset it.`);
  }
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return given ? Number(given) : Math.max(2, Math.min(availableParallelism(), Math.round(memory / MEMORY_PER_SLOT)));
}

// TMPDIR is no place to meet, since it differs between one user's processes.
function slotsFolder(dir = `/tmp/forgeline-slots-${process.getuid?.()}`): string {
  if (Buffer.byteLength(dir) > MAX_DIR_BYTES) {
    throw new Failure(`The path ${dir} is too long for slots. Use one of at most ${MAX_DIR_BYTES} bytes.`);
  }
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const found = lstatSync(dir);
  if (!found.isDirectory() || found.uid !== process.getuid?.()) {
    throw new Failure(`${dir} holds this user's slots, but is a link or belongs to someone else. Remove it.`);
  }
  return dir;
}
