// Measures each system in each scenario, and prints the medians as Markdown tables.

/** @import { Figures } from './scenarios.js' */
/** @import { System } from './systems.js' */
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
    cores: { type: 'string', default: '0' },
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
 * A system by its name, or as NAME=PROGRAM to measure another build of it.
 * @param {string} choice
 * @returns {System}
 */
function system(choice) {
  const [name = '', program] = choice.split('=');
  const known = pick(systems, name);
  if (!program) return known;
  return { ...known, command: (port, folder) => known.command(port, folder).with(0, program) };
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
  for (const [choice, runs] of results) {
    const median = (/** @type {string} */ column) =>
      quantile(
        runs.map((run) => run[column] ?? Number.NaN),
        0.5,
      ).toPrecision(3);
    rows.push([choice, ...columns.map((column) => String(Number(median(column))))]);
  }
  console.log(`${rows.map((row) => `| ${row.join(' | ')} |`).join('\n')}\n`);
}

if (!(Number(flags.runs) >= 1)) throw new Error('--runs must be 1 or more');
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
execFileSync('taskset', ['--all-tasks', '--cpu-list', '--pid', '1', String(process.pid)]);

for (const name of flags.scenarios.split(',')) {
  const scenario = pick(scenarios, name);
  const chosen = flags.systems?.split(',') ?? scenario.systems;
  const results = new Map(chosen.map((choice) => [choice, /** @type {Figures[]} */ ([])]));
  const measure = async (/** @type {string} */ choice) => {
    const figures = await withServer(system(choice), flags.cores, scenario.measure);
    results.get(choice)?.push(figures);
    console.error(name, choice, JSON.stringify(figures));
  };
  // The systems take turns, because a shared host's speed drifts.
  for (let run = 0; run < Number(flags.runs); run++) {
    if (scenario.takesTurns) await Promise.all(chosen.map(measure));
    else for (const choice of chosen) await measure(choice);
  }
  print(name, results);
}
process.exit();
