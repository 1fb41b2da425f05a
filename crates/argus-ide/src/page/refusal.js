/** Something that cannot be done, with the reason in words for the user. */
export class Refusal extends Error {
  name = "Refusal";
}

/** A request that got no answer. It may be worth making again. */
export class Unreachable extends Refusal {}
