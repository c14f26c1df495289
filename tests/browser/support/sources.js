import { readdirSync, readFileSync } from 'node:fs';

/** The files under a folder of the repository whose names match, each as its path and text. */
export function sources(folder, pattern) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`)
    .map((path) => ({ path, text: readFileSync(path, 'utf8') }));
}
