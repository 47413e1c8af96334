const money = (cents) => (cents / 100).toFixed(2);

export function totalLine(expenses) {
  return `Total: ${money(expenses.reduce((sum, { cents }) => sum + cents, 0))}`;
}
