// Measures each system in each scenario, and prints the medians as Markdown tables.

/** @import { Figures } from './scenarios.js' */
import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { quantile, scenarios } from './scenarios.js';
import { withServer } from './server.js';
import { systems } from './systems.js';

const { values: flags } = parseArgs({
  options: {
    scenarios: { type: 'string', default: Object.keys(scenarios).join() },
    systems: { type: 'string' },
    runs: { type: 'string', default: '5' },
  },
});

/**
 * @template T
 * @param {Record<string, T>} table
 * @param {string} name
 */
function pick(table, name) {
  const found = table[name];
  if (!found) throw new Error(`${name} is not one of ${Object.keys(table).join(', ')}`);
  return found;
}

/**
 * @param {string} scenario
 * @param {Map<string, Figures[]>} results
 */
function print(scenario, results) {
  const columns = Object.keys([...results.values()][0]?.[0] ?? {});
  const rows = [
    [scenario, ...columns],
    ['---', ...columns.map(() => '---')],
  ];
  for (const [system, runs] of results) {
    const median = (/** @type {string} */ column) =>
      quantile(
        runs.map((run) => run[column] ?? Number.NaN),
        0.5,
      ).toPrecision(3);
    rows.push([system, ...columns.map((column) => String(Number(median(column))))]);
  }
  console.log(`${rows.map((row) => `| ${row.join(' | ')} |`).join('\n')}\n`);
}

if (!(Number(flags.runs) >= 1)) throw new Error('--runs must be 1 or more');
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
execFileSync('taskset', ['--all-tasks', '--cpu-list', '--pid', '1', String(process.pid)]);

for (const name of flags.scenarios.split(',')) {
  const scenario = pick(scenarios, name);
  const chosen = flags.systems?.split(',') ?? scenario.systems;
  const results = new Map(chosen.map((system) => [system, /** @type {Figures[]} */ ([])]));
  // The systems take turns, run by run, because a shared host's speed drifts.
  for (let run = 0; run < Number(flags.runs); run++) {
    for (const [system, runs] of results) {
      runs.push(await withServer(pick(systems, system), scenario.measure));
      console.error(name, system, JSON.stringify(runs.at(-1)));
    }
  }
  print(name, results);
}
process.exit();
