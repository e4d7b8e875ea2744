// What the server sends: see ../views/. A part that does not apply is missing, or null.

/** Runs of text, each with a tone such as "bold duke". */
type Line = [text: string, tone: string][];

interface Button {
  id: string;
  label: Line;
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
  /** The id of the choice that picks this seat. */
  button: string | null;
}

interface Choice extends Button {
  details?: Line;
  coins?: Line | null;
  gist?: Line;
  cards?: string[];
  isBarred?: boolean;
  isChallenge?: boolean;
}

interface Prompt {
  /** It changes whenever the buttons do. */
  id: string;
  topic: string;
  title: Line;
  text: Line;
  note: Line;
  isUrgent: boolean;
  choices: Choice[];
  back: Button | null;
}

interface Highlight {
  who: Line;
  word: Line;
  sentence: Line;
  card: string | null;
  dead: boolean;
  /** It is shown even if the game has moved on. */
  isDramatic: boolean;
}

interface StoryItem {
  key: number;
  line: Line;
  kind: "" | "turn" | "secret" | "chat";
  highlight?: Highlight | null;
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
  level: Row | null;
  remove: Button | null;
}

interface Lobby {
  members: Member[];
  count: string;
  options: Row[];
  actions: Row[];
  ready: (Button & { isQuiet: boolean }) | null;
  status: Line;
  basics: Line[];
  cards: string[];
}

interface Game {
  facts: Line;
  check: Line;
  warning: string;
  unseen: Line;
  isHidden: boolean;
}

interface Results {
  headline: Line;
  verdict: Line;
  hand: string[];
  awards: { title: string; deed: Line }[];
  count: Line;
  truth: { line: Line; isTurn: boolean; hasBluff: boolean }[];
  views: [onlyBluffs: string, wholeStory: string];
  download: string;
}

interface Standing {
  name: string;
  bluffs: string;
  wins: number;
  isReady: boolean | null;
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
  commands?: Button[];
  rows?: Row[];
  ways?: Ways;
  field?: Field;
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
  story?: StoryItem[];
  chat?: { field: Field; send: Button };
  ways?: Ways;
  entrance?: Entrance;
  lobby?: Lobby;
  game?: Game;
  seats?: Seat[];
  hand?: Seat | null;
  prompt?: Prompt;
  /** In seconds, on the clock of a frame's `now`. */
  countdown?: { ends: number; length: number } | null;
  results?: Results;
  standings?: Standing[];
  onward?: Button[];
}

interface Frame {
  now: number;
  set: Partial<Parts>;
  append: { story?: StoryItem[] };
}
