// Types that the browser scripts share. Only `tsc` reads this file.

declare const LessonpressWords: Record<string, string>; // written by stages/render/bundle.py

interface Lessonpress {
  // Public: see docs/theming.md.
  readonly root: URL;
  widget<S extends string>(selector: S, setup: (element: Selected<S>) => void): void;
  enhance(element: Element): void;
  say(key: string, values?: Record<string, unknown>): string;
  load(path: string, paid?: boolean): Promise<Response>;
  unlocked: Promise<boolean>;

  // Internal.
  element<T extends keyof Tags>(tag: T, properties: Partial<Tags[T]>, ...children: (Node | string)[]): Tags[T];
  icon(name: string): Element;
  iconButton(name: string, onclick: () => void): HTMLButtonElement;
  dialog(className: string, label: string, ...children: Node[]): HTMLDialogElement;
  readNumber(typed: string): { numbers: number[]; percent: boolean };
  isAnswer(typed: string, answer: number, tolerance: number): boolean | undefined;
  progress: {
    here?: string;
    note(facts: LessonProgress): void;
    forget(course?: string): void;
    lesson(): LessonProgress;
    watch(show: (lessons: Record<string, LessonProgress>) => void): void;
  };
  openSlot(licence: string, cache: RequestCache): Promise<PaidFiles>;
  openPaid(path: string): Promise<Response>;
  key: { current(): string | undefined; forget(): void; enter(typed: string): Promise<boolean> };
  script(path: string, query?: string): Promise<unknown>;
  openSearch(): void;
  searchIndex: { load(onShard: () => void): Promise<boolean>; find(terms: Term[]): SearchResult[] };
  searchWords: {
    terms(query: string): Term[];
    marked(text: string, terms: Term[]): (Node | string)[];
    excerpt(text: string, terms: Term[]): (Node | string)[];
  };
}

type Bytes = Uint8Array<ArrayBuffer>;
type PaidFiles = { id: string; open(path: string, cache: RequestCache): Promise<ArrayBuffer> };
type QuizResults = Record<string, { tries: number; right: boolean }>;
type LessonProgress = { visited?: number; done?: boolean; part?: string; quizzes?: QuizResults };

type Term = { word: string; matches(word: string): boolean };
type Passage = [lesson: number, anchor: string, heading: string, length: number];
type SearchResult = { shard: Shard; number: number; score: number };
interface ShardFile {
  course: string;
  lessons: [name: string, title: string][];
  passages: Passage[];
  index: { words: string; counts: number[]; rows: number[] };
}
type Shard = ShardFile & { words: string[]; order: number; near: boolean; text(): Promise<string[]> };

// A query's type follows the last tag in its selector. It omits null, because the scripts query
// markup that the theme's own templates write: check for an optional element where you use it.
type Tags = HTMLElementTagNameMap;
type TagOf<S> = S extends `${string} ${infer Last}` ? TagOf<Last> : S extends `${infer Tag}.${string}` ? Tag : S;
type Selected<S> = TagOf<S> extends keyof Tags ? Tags[TagOf<S>] : HTMLElement;
interface ParentNode {
  querySelector<S extends string>(selector: S): Selected<S>;
  querySelectorAll<S extends string>(selector: S): NodeListOf<Selected<S>>;
}
interface Element {
  closest<S extends string>(selector: S): Selected<S>;
}
