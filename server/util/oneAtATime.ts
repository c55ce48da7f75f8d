/** Each call starts once the calls before it have ended, also those that failed. */
export function oneAtATime<Request extends unknown[], Result>(
  work: (...request: Request) => Promise<Result>,
): (...request: Request) => Promise<Result> {
  let earlier: Promise<unknown> = Promise.resolve();
  return (...request) => {
    const own = earlier.then(() => work(...request));
    earlier = own.catch(() => {});
    return own;
  };
}
