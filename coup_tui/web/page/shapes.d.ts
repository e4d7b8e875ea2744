// What the server sends: see ../views/. A part that does not apply is missing, or null.

/** Runs of text, each with a tone such as "bold duke". */
type Line = [text: string, tone: string][];

interface Button {
  id: string;
  label: Line;
}

/** One that is barred is off, for a reason. */
interface Command extends Button {
  value?: Line;
  isMain?: boolean;
  isBarred?: boolean;
  reason?: string;
}

interface Row {
  id: string;
  label: Line;
  value: Line;
  help: string;
  button: Button | null;
  values: (Button & { isChosen: boolean })[];
}

interface Field {
  label: string;
  limit: number;
  value: string;
  isSecret?: boolean;
}

interface Card {
  character: string | null;
  isDead: boolean;
}

interface Seat {
  number: number;
  name: string;
  /** Their name at the table, where `name` may be "You". */
  player: string;
  cards: Card[];
  coins: number;
  purse: string;
  claims: string[];
  side: string | null;
  tag: string;
  status: Line;
  isActive: boolean;
  isTargeted: boolean;
  isOut: boolean;
}

interface Choice extends Button {
  details?: Line;
  coins?: Line | null;
  gist?: Line;
  cards?: string[];
  isBarred?: boolean;
  /** A short phone leaves out its details. */
  isMinor?: boolean;
  tone?: string | null;
  /** The seat that it picks. */
  seat?: number | null;
}

interface Prompt {
  /** It changes whenever the buttons do. */
  id: string;
  topic: string;
  title: Line;
  text: Line;
  note: Line;
  isUrgent: boolean;
  advice: Line;
  choices: Choice[];
  aside: Button | null;
  moreTime: Button | false;
}

interface Highlight {
  who: Line;
  word: Line;
  sentence: Line;
  card: string | null;
  dead: boolean;
  tone: string;
  /** It is held for a while, even if the game has moved on. */
  isMoment: boolean;
}

interface StoryItem {
  key: number;
  line: Line;
  kind: "" | "turn" | "secret" | "chat";
}

interface Ways {
  code: { size: number; path: string };
  best: [kind: string, way: string][];
  remarks: string[];
}

interface Entrance {
  title?: string | null;
  cards?: string[];
  message?: string;
  field?: Field;
  fault?: string;
  trust?: string;
  buttons?: Button[];
  tables?: { title: string; facts: string; buttons: Button[] }[];
}

interface Member {
  id: string;
  name: Line;
  tags: Line;
  isReady: boolean | null;
  wins: number;
  options: Button | null;
}

interface Lobby {
  members: Member[];
  count: string;
  options: Row[];
  actions: (Command & { picker: Row | null })[];
  basics: Line[];
  cards: string[];
}

interface Game {
  facts: Line;
  check: Line;
  warning: string;
  unseen: Line;
  isHidden: boolean;
  isPaused: boolean;
}

interface Results {
  headline: Line;
  verdict: Line;
  hand: string[];
  count: Line;
  truth: { line: Line; isTurn: boolean; hasBluff: boolean }[];
  views: [onlyBluffs: string, wholeStory: string];
  download: string;
}

interface Standing {
  name: string;
  /** In the evening, and `finish` in this game. */
  place: number | null;
  finish: string;
  bluffs: string;
  wins: number;
  isReady: boolean | null;
  hasLeft: boolean;
}

interface Podium {
  headline: Line;
  summary: Line;
  steps: { place: number; label: string; names: string[]; wins: string }[];
}

interface Dialog {
  id: string;
  title: string;
  close: Button;
  answers: Button[];
  isBusy?: boolean;
  paragraphs?: Line[];
  cards?: string[];
  actions?: { name: string; text: Line }[];
  more?: Line[];
  steps?: { told: Line; rule: Line; isTurn: boolean }[];
  commands?: Command[];
  rows?: Row[];
  ways?: Ways;
  field?: Field;
  fault?: string;
}

interface Parts {
  version: string;
  language: string;
  words: Record<string, string>;
  characters: Record<string, { name: string; short: string; powers: string[]; portrait: string }>;
  sides: Record<string, { name: string; mark: string }>;
  hasSound?: boolean;
  /** In the last frame, if the server stops on purpose. */
  farewell?: string;
  notices?: { key: number; text: string }[];
  dialog?: Dialog | null;
  tools?: (Button & { icon: string })[];
  title?: string;
  /** While the game waits for this viewer. */
  tabTitle?: string;
  match?: Line;
  story?: StoryItem[];
  chat?: { field: Field; send: Button; reactions: Button[] };
  reactions?: { name: string; label: string }[];
  ways?: Ways;
  entrance?: Entrance;
  lobby?: Lobby;
  game?: Game;
  seats?: Seat[];
  hand?: Seat | null;
  stage?: Highlight;
  prompt?: Prompt;
  /** In seconds, on the clock of a frame's `now`. */
  countdown?: { ends: number; length: number } | null;
  results?: Results;
  standings?: Standing[];
  awards?: { title: string; deed: Line }[];
  podium?: Podium | null;
  /** What the next game waits for. */
  status?: Line;
  onward?: Command[];
}

interface Frame {
  now: number;
  set: Partial<Parts>;
  append: { story?: StoryItem[] };
}
