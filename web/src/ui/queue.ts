/** Does one piece of work at a time, in the order given. A failure does not hold up the next. */
export class Queue {
  /** Resolves when all the work that has been given so far is over. */
  last: Promise<unknown> = Promise.resolve();

  add<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const done = this.last.then(work);
    this.last = done.catch(() => {});
    return done;
  }
}
