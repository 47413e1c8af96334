import { type SlotUser, slotStatus } from "../../sandbox/slots.ts";
import type { Run } from "../command.ts";
import { columns } from "../print.ts";

export const showSlots: Run = async () => {
  const { capacity, holders, waiting } = await slotStatus();
  const rows = (state: string, users: SlotUser[]) =>
    users.map(({ label, pid, since }) => [state, label, `process ${pid}`, `since ${since}`]);
  const table = columns([...rows("running", holders), ...rows("waiting", waiting)]);
  return {
    text: `Slots in use: ${holders.length} of ${capacity}.\n${table}`.trimEnd(),
    data: { capacity, holders, waiting },
  };
};
