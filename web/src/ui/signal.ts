/** An event, and the functions that listen to it. */
export class Signal<Detail = void> {
  private readonly listeners: ((detail: Detail) => void)[] = [];

  on(listener: (detail: Detail) => void): void {
    this.listeners.push(listener);
  }

  emit(detail: Detail): void {
    for (const listener of this.listeners) listener(detail);
  }
}
