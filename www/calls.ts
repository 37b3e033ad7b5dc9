// Makes a program's calls act in the order in which they were made, whether or not it awaits them.

interface Call {
  run(): void;
  waitsForImports: boolean;
}

/** A call runs at once, unless the figure has not started or an earlier call is still waiting. */
export class CallQueue {
  private readonly waiting: Call[] = [];
  private isOpen = false;
  private importsUnderWay = 0;

  get isEmpty(): boolean {
    return this.waiting.length === 0;
  }

  open(): void {
    this.isOpen = true;
    this.runDueCalls();
  }

  /** Adds a call that replaces the scene. It does not wait for an import, which it would only undo. */
  replacing<T>(action: () => T | Promise<T>): Promise<T> {
    return this.add(action, false);
  }

  /** Adds a call that replaces the target some time later. */
  importing<T>(action: () => Promise<T>): Promise<T> {
    return this.replacing(async () => {
      this.importsUnderWay += 1;
      try {
        return await action();
      } finally {
        this.importsUnderWay -= 1;
        this.runDueCalls();
      }
    });
  }

  /** Adds a call that uses the scene, and so waits for the imports before it. */
  using<T>(action: () => T | Promise<T>): Promise<T> {
    return this.add(action, true);
  }

  private add<T>(action: () => T | Promise<T>, waitsForImports: boolean): Promise<T> {
    return new Promise((resolve) => {
      // An async function turns what the action throws into a rejection.
      const attempt = async (): Promise<T> => action();
      this.waiting.push({ run: () => resolve(attempt()), waitsForImports });
      this.runDueCalls();
    });
  }

  private runDueCalls(): void {
    const isDue = (call?: Call): boolean => call !== undefined && !(call.waitsForImports && this.importsUnderWay > 0);
    while (this.isOpen && isDue(this.waiting[0])) this.waiting.shift()?.run();
  }
}
