import { t } from '../locales/catalogue.js';
import { chooseDifficulty, chosenDifficulty, DIFFICULTIES } from '../state/difficulty.js';
import { segmented } from '../ui/forms.js';

/**
 * The choice of how hard a start to deal. Without arguments, it shows and sets the remembered one.
 * @param {number} [value]
 * @param {(difficulty: number) => unknown} [onChange]
 */
export function difficultyField(value = chosenDifficulty(), onChange = chooseDifficulty) {
  return segmented(
    t('difficulty.legend'),
    DIFFICULTIES.map((difficulty) => [String(difficulty), difficulty]),
    value,
    onChange,
  );
}
