// What the page needs from a game. Who wins a position is the server's business.

import type { Rewordings } from '../locales/catalogue.js';
import type { Analysis, Game, Mistake, Move, Position, Reasons, Sentence } from '../protocol.js';
import type { Child } from '../ui/dom.js';

export interface GameModule {
  name(): string;
  
  /** The rules, in one sentence. */
  rule(): string;
  /** For a first match: how to move, and why a dealt start has moves in it. */
  howToMove(byTouch: boolean): string;
  whyDealt?(): string;
  /** The rules, in two sentences. */
  explanation(): string;
  /** The picture of the rules. */
  example: Line & { preview: Move; caption(): string };
  /** The numbers that make a start, in forms and in links. */
  sizes: { label(): string; initial: number }[];
  /** The start of these sizes, or the reason why they make none. */
  fromSizes(sizes: number[]): Game | string;
  rules(game: Game): Rules;
  layout(scene: Scene, frame: Frame): Layout;
  reasons: ReasonFigures;
  /** Gives a function, since the language may change. */
  loadLesson(): Promise<() => Lesson>;
  /** Its rules apply under a class that is the game's kind. */
  stylesheet: URL;
}

/** A start and some moves. It is how the page names any position, also in a link. */
export type Line = { game: Game; moves: Move[] };

/** A position, with the move that led to it. The start has none. */
export type Step = { position: Position; last: LastMove | null };
export type LastMove = { move: Move; seat: number; before: Position };

/** The rules of one start, and the words for its positions and moves. */
export interface Rules {
  start: Position;
  sizes: number[];
  isOver(position: Position): boolean;
  isLegal(position: Position, move: Move): boolean;
  /** The move, if there is just one. */
  onlyMove(position: Position): Move | null;
  play(position: Position, move: Move, seat: number): Position;
  /** Links and boards handle a move as one number. */
  toNumber(move: Move): number;
  toMove(number: number): Move;
  notation(position: Position, move: Move): string;
  describeStart(): string;
  describe(position: Position): string;
  describeMove(position: Position, move: Move): MoveSentences;
}

export interface MoveSentences {
  /** While it is being chosen. */
  chosen(): string;
  yours(): string;
  by(name: string): string;
  /** As move number `ply` of a list. */
  numbered(ply: number): string;
}

/** What a board shows. */
export interface Scene {
  game: Game;
  position: Position;
  last?: LastMove | null;
  /** The seat to move, whose look a preview takes. */
  turn?: number | null;
  /** A move to show, and to preselect, until another is chosen. */
  preview?: Move | null;
  /** Whether `last` is still on its way to the server. */
  pending?: boolean;
  /** Moves to mark with a tick or a cross, or with how many chose them. */
 marks?: { move: Move; wins: boolean | null; count?: number }[];
  /** Shows the numbers that moves are named by, and on a picture the labels that a board has. */
  isLabelled?: boolean;
  /** The solver's numbers, for a board that has a place for them. */
  reasons?: Reasons;
  /** A sentence of the solver's about this position. The board points at what it names. */
  about?: Sentence;
  /** Shown while no move is previewed. */
  caption?: string;
  /** Makes the board playable. */
  onMove?: ((move: Move) => unknown) | null;
  /** Whether the only move is about to be played for the reader. */
  isSelfPlaying?: boolean;
  /** Keeps the controls in place, disabled, while `onMove` is absent. */
  seated?: boolean;
  /** Covers the controls. Null keeps a place for it, so that nothing moves when it comes. */
  standIn?: Child;
}

/** The pixels that the game's stylesheet gives a board. A picture chooses its own height. */
export type Frame = { width: number; height: number | null };

/** One scene in one frame. A `choice` is a move's number. */
export interface Layout {
  height: number;
  /** Whether the drawing leaves its middle to the caption, which otherwise goes next to it. */
  holdsCaption: boolean;
  first: number | null;
  last: number | null;
  stepLabels: [less: string, more: string];
  /** For typing a choice, where pointing is too coarse. It takes room, so the frame has no say in it. */
  field: {
    label: string;
    most: boolean;
    /** Shown while what is typed is no legal move. */
    problem: string;
  } | null;
  isLegal(choice: number): boolean;
  step(choice: number, direction: 1 | -1): number;
  leap(choice: number, direction: 1 | -1): number;
  pick(x: number, y: number): number | null;
  confirmLabel(choice: number | null): string;
  draw(choice: number | null): Child;
  caption(choice: number | null): Child;
}

/** How the solver's numbers are shown. */
export interface ReasonFigures {
  figure(reasons: Reasons): Child;
  /** The legal moves for which the board has room to show a cross. */
  markable(game: Game, analysis: Analysis): Move[];
  /** Asks whether the reader is new to the ideas that the figure uses. */
  lessonPrompt(): string;
  /** How the keys begin of the sentences that can lead an explanation, the most telling first. */
  leads: string[];
  /** Each kind of wrong move, as a sentence without a subject. */
  mistakes: Partial<Record<Mistake, () => string>>;
  /** For those that would not stand alone as they are. */
  asLead?: Rewordings;
  /** A table that the learner may consult, if play from this position has one. */
  createReference?(game: Game, position: Position, signal: AbortSignal): (() => Child) | null;
  /** The solver speaks of the player to move. These say the same of the bot. */
  aboutTheBot?: Rewordings;
  /** In a game where perfect play leaves the loser only forced moves, says so. */
  noChoiceWarning?(): string;
}

/** The words for the server's lesson, step for step. The positions and the answers are its own. */
export interface Lesson {
  promise: string;
  steps: LessonStep[];
 /** For each kind of wrong move: the step that teaches better, and how many of all made it. */
 remedies: Partial<Record<Mistake, { step: number; words(count: number, all: number): string }>>;
}

export type LessonStep = PositionStep | ChartStep;

interface StepText {
  title: string;
  /** Paragraphs. Words between asterisks are bold. */
  text: string[];
}

/** The learner plays a position out from the winning seat, or else probes it. */
export interface PositionStep extends StepText {
  /** Comes before the play. */
  question?: Question;
  /** In place of play, moves are tried. This says what one led to. */
  probe?(position: Position, move: Move, after: Reasons): Probed;
  /** Whether the board shows the solver's numbers. */
  labelled?: boolean;
  /** Small enough to stay in view with the board. */
  gauge?(reasons: Reasons): Child;
  figure?(reasons: Reasons): Child;
  createReference?(signal: AbortSignal): () => Child;
  /** Why a wrong move fails, for a learner who has yet to meet the theory. */
  fault?: string;
  /** Follows success. */
  moral?: string;
}

export type Probed = { outcome: string; value: string; spoken: string };

export interface Question {
  ask: string;
  options: string[];
  /** The index of the right option. */
  answer(analysis: Analysis): number | null;
  /** Follows a wrong answer. */
  nudge: string;
  /** Follows the right one. */
  praise: string;
}

/** The picture of who wins each small start. */
export interface ChartStep extends StepText {
  chart: ChartStyle;
}

/** A place on a chart. Counted from 1, so that it holds a start's sizes. */
export type Cell = { x: number; y: number };

export interface ChartStyle {
  legend: string;
  /** Chosen at first. */
  initial: Cell;
  /** Each seat's dots, as shares of a cell. */
  radii: [number, number];
  /** How many columns fit in a width. A longer chart wraps into bands, like text. */
  across(width: number, columns: number): number;
  /** The corners of a line to draw behind the dots. */
  guide?(columns: number): Cell[];
}
