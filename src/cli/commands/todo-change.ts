import { randomUUID } from "node:crypto";
import { todoNamed } from "../../engine/operations/look-up.ts";
import { addTodo, setTodo, type TodoInput } from "../../engine/operations/todos.ts";
import { type Invocation, listOption, type Run, textOption } from "../command.ts";
import { leftToPerson, mayAnswer, whyKeptForPerson } from "../may-answer.ts";
import { openRuntime } from "../open/runtime.ts";

export const todoAdd: Run = async (invocation) => {
  const { runtime, whoAmI, conclude } = await openRuntime(invocation);
  const request = {
    ...inputOf(invocation),
    title: invocation.args.join(" "),
    body: textOption(invocation, "body"),
    project: textOption(invocation, "project"),
    key: randomUUID(),
  };
  const { outcome, todo } = await addTodo(runtime, request, await whoAmI());
  const reply = await conclude(outcome);
  return { ...reply, data: { ...reply.data, todo } };
};

export const todoSet: Run = async (invocation) => {
  const { runtime, whoAmI, conclude } = await openRuntime(invocation);
  const [id = "", status] = invocation.args;
  if (!mayAnswer(invocation.env)) {
    const why = whyKeptForPerson(todoNamed(await runtime.read({ fetch: true }), id));
    if (why) throw leftToPerson(why);
  }
  const { outcome, todo } = await setTodo(runtime, id, { ...inputOf(invocation), status }, await whoAmI());
  const reply = await conclude(outcome);
  return { ...reply, data: { ...reply.data, todo } };
};

function inputOf(invocation: Invocation): TodoInput {
  return {
    bot: textOption(invocation, "bot"),
    for: textOption(invocation, "for"),
    priority: textOption(invocation, "priority"),
    after: listOption(invocation, "after"),
  };
}
