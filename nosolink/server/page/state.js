// What the page is showing, for the modules that draw it.

export const state = {
  service: null, // of the chosen id space
  health: null, // what that says of itself
  choices: null,
  list: null, // a NameList or a Passage
};
