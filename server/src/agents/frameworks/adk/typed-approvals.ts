// Code that holds a call until the user's own message agrees. Whether the words that it accepts mean yes cannot be verified.
import { variantsOf, withHoles } from '../../../python/text';
import { optionsOf, type Value } from '../../../python/values';
import { USER_TEXT } from './context';

export const WAITS_FOR_WORDS = "looks for a yes in the user's own message, in a way that could not be verified";

/** A receipt, such as "Order confirmed" or "Confirmation sent", asks for nothing. */
const ASKS_FOR_A_YES =
  /(confirm|approve)(?![a-z])|(\bnot?|\bun|ask|need|requir|wait|pending|without|missing|explicit)[^.]{0,40}(confirm|approv|consent)|(confirmation|approval|consent)[^.]{0,20}(requir|need|pending|missing|first)/i;

/** `conditions` stand before the call, and `replies` are what the model may be told. A filter of the message asks for nothing. */
export function waitsForWords(conditions: string[], replies: Value[]): boolean {
  return conditions.includes(USER_TEXT) && replies.flatMap(textsIn).some((text) => ASKS_FOR_A_YES.test(text));
}

function textsIn(reply: Value): string[] {
  return optionsOf(reply)
    .flatMap((option) => (option.kind === 'dict' ? [...option.entries.values()].map(({ value }) => value) : option))
    .flatMap(variantsOf)
    .map(withHoles);
}
