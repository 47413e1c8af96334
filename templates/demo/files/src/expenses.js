const LINE = /^(\d{4}-\d\d-\d\d),([^,]+),(\d+)\.(\d\d)$/;

export function parseExpenses(text) {
  return text.split(/\r?\n/).flatMap((line, index) => {
    if (line === "") return [];
    const match = LINE.exec(line);
    if (!match) throw new Error(`Line ${index + 1} is not date,category,amount: ${line}`);
    const [, date, category, whole, fraction] = match;
    return [{ date, category, cents: Number(whole + fraction) }];
  });
}
