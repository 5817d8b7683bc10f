/** A function that runs the tasks that it is given one after another, whether or not they fail. */
export function queue() {
  let last = Promise.resolve();
  return (task) => {
    const done = last.then(task);
    last = done.catch(() => {});
    return done;
  };
}
