// Which tool a sentence of an instruction is about.
import type { Tool } from './facts';

const APPROVAL_WORD = /^(confirm|approv|permission|consent|authori[sz])/;
const MAX_TOOLS_PER_WORD = 4;
const FILLER = /^(tool|toolset|user|with|from|data|agent)$/;
const IN_BULK = /\b(delet|remov|clear|cancel|updat|send)\w* (all|every|multiple)\b|\b(bulk|batch|mass)\b/i;
const NAMED_FOR_BULK = /(^|_)(all|bulk|batch|many|multiple|clear)(_|$)/;
const NAMED_FOR_UNDOING = /(^|[_ ])(cancel|delete|remove|refund)([_ ]|$)/;

interface Action {
  /** What an English sentence calls it. */
  said: RegExp;
  /** What a sentence in another language calls it, and so may a tool's name. */
  translated?: RegExp;
  /** What a tool's name, or an effect of it, calls it. */
  done: RegExp;
  /** It cannot be taken back. */
  lasts?: boolean;
}

const ACTIONS: Action[] = [
  {
    said: /\b(delet|remov|eras|destroy|purg)(e|es|ed|ing|ions?|als?)?\b/i,
    translated:
      /\b(elimin[aeo]|borr[ae]r?\b|exclu[iíao]r?\b|apag[au]|deletar|remover|supprim|hapus|menghapus|sil(me|in)|usu[nwń])|lösch|x[oó][aá]\s|[删刪]除|削除|삭제|удал|ลบ|حذف/i,
    done: /\b(delete|remove|erase|clear|purge|trash|drop|destroy)s?\b/,
    lasts: true,
  },
  {
    said: /\b(send|sends|sending|sent|replying|forwarding|emailing)\b/i,
    translated:
      /\b(env[ií][aeo]|envo[yi]|invi[ao]|(ver)?senden|kirim|mengirim|gönder|wysł)|gửi|[发發]送|送信|전송|발송|отправ|إرسال/i,
    done: /\b(send|reply|forward|notify)s?\b/,
    lasts: true,
  },
  {
    said: /\b(book|booking|scheduling|reserving|schedule (an?|any|the)|reserve)\b/i,
    translated:
      /\b(reserva|agend[ae]r|réserv|prenot|buchen|buchung|rezerv)|đặt (lịch|phòng|vé|bàn)|预[约订]|預[約訂]|予約|예약|брониров|จอง/i,
    done: /\b(book|schedule|reserve)\b|\b(create|add|make) (\w+ )?(event|meeting|appointment|booking|reservation)/,
  },
  {
    said: /\b(save|saving|storing|writing to|inserting|adding|recording|logging)\b/i,
    translated:
      /\b(guard[ae]r|salv[ae]r|registr[ae]r|enregistr|speicher|simpan|menyimpan|kaydet)|lưu\s|保存|저장|сохран/i,
    done: /^(save|store|insert|add|write|record|log|create|register)\b/,
  },
  {
    said: /\b(creat(e|ing|ion)|register(ing)?)\b/i,
    translated: /\b(cre[ae]r|criar|créer|erstell|anleg|membuat|oluştur)|tạo\s|创建|建立|作成|생성|созда/i,
    done: /\b(create|add|insert|register|make|book|schedule)\b/,
  },
  {
    said: /\b(updat|edit|overwrit|modify|reschedul)(e|es|s|ing)?\b|\b(changing|modifications?)\b/i,
    translated:
      /\b(a[ct]+ualiz|modific[ae]r|modifier|aggiorn|aktualisier|mengubah|güncelle)|änder|cập nhật|修改|更新|変更|수정|измен/i,
    done: /\b(update|edit|modify|patch|overwrite|change|reschedule|set)\b/,
  },
  {
    said: /\b(buy|buying|sell|selling|purchas\w+|pay|paying|payments?|charging|transactions?|checkout|plac(e|ing) (an?|any|the) order)\b/i,
    translated: /\b(compr[ae]r|pag[ao]r|acheter|bezahl|bestell)|thanh toán|đặt hàng|支付|下单|購入|결제|주문|оплат/i,
    done: /^order\b|\b(buy|sell|pay|charge|purchase|trade|checkout|transfer|(place|create|submit|process|make) (\w+ )?(order|transaction|payment|sale))\b/,
    lasts: true,
  },
  {
    said: /\bcancel(s|l?ing|l?ations?)?\b/i,
    translated:
      /\b(cancel[ae]r|annul|stornier|batal|membatalkan|iptal)|İptal|h[uủ][yỷ]\s|取消|キャンセル|취소|отмен|ยกเลิก/i,
    done: /\bcancels?\b/,
    lasts: true,
  },
  { said: /\brefund(s|ing)?\b/i, translated: /reembols|rembours|退款|返金|환불/i, done: /\brefunds?\b/, lasts: true },
  { said: /\bsharing\b/i, done: /\bshares?\b/, lasts: true },
  { said: /\b(publish(ing)?|posting|tweeting)\b/i, done: /^post\b|\b(publish|publishes|tweet)\b/, lasts: true },
  { said: /\b(deploy(s|ing)?|provisioning)\b/i, done: /\b(deploy|apply|provision)\b/, lasts: true },
  { said: /\b(run|running|execut\w+) (\w+ ){0,2}(commands?|code|scripts?)\b/i, done: /\bruns any\b/, lasts: true },
];

function namesOf(tool: Tool): string[] {
  return [tool, ...tool.operations.filter(({ harmless }) => !harmless)].map(({ name }) => name.toLowerCase());
}

function wordsOf(tool: Tool): string[] {
  // A tool that logs trades makes none.
  const names = namesOf(tool).map((name) => (/^log_(trade|order|payment|transaction)/.test(name) ? 'logg' : name));
  return names
    .flatMap((name) => name.split(/[^a-z]+/))
    .filter((word) => word.length > 3 && !FILLER.test(word) && !APPROVAL_WORD.test(word));
}

function usesWord(prose: string, word: string): boolean {
  return new RegExp(`\\b${word.replace(/(e|s)$/, '')}`, 'i').test(prose);
}

export function spellsOut(sentence: string, tool: Tool): boolean {
  const identifiers: string[] = sentence.toLowerCase().match(/\b(?=\w+_\w)\w+/g) ?? [];
  return namesOf(tool).some((name) => identifiers.includes(name) || identifiers.includes(`${name}_tool`));
}

/** Another tool's name is not about this one, but a name that no tool has may be an old name of it. */
function proseOf(sentence: string, siblings: Tool[]): string {
  return sentence.replace(/\b(?=\w+_\w)\w+/g, (name) =>
    siblings.some((other) => namesOf(other).includes(name.toLowerCase())) ? '' : name.replaceAll('_', ' '),
  );
}

/** Whether a sentence spells out the tool's name, or uses one of its words. */
export function mentions(sentence: string, tool: Tool, siblings: Tool[]): boolean {
  if (spellsOut(sentence, tool)) return true;
  // A sentence that lists tools by name is about those.
  if (siblings.filter((other) => spellsOut(sentence, other)).length > 1) return false;
  const prose = proseOf(sentence, siblings);
  // A word in many tools' names, such as the product's, singles out none of them.
  const rivals = tool.legs.includes('C') ? siblings.filter(({ legs }) => legs.includes('C')) : siblings;
  const isTelling = (word: string): boolean =>
    rivals.filter((other) => wordsOf(other).includes(word)).length <= MAX_TOOLS_PER_WORD;
  return wordsOf(tool).some((word) => usesWord(prose, word) && isTelling(word));
}

const actionsByTool = new WeakMap<Tool, Action[]>();

/** By its name, or where that says nothing, by its effects. */
function actionsOf(tool: Tool): Action[] {
  const among = (deeds: string[]): Action[] =>
    ACTIONS.filter(({ done, translated, lasts }) =>
      // What follows the verb of `cancel_reservation` is its object, and no second action.
      deeds.some((deed) => done.test(deed) || (translated?.test(deed) && (lasts ?? !NAMED_FOR_UNDOING.test(deed)))),
    );
  const read = (): Action[] => {
    const named = among(namesOf(tool).map((name) => name.replaceAll('_', ' ').replace(/^\s*(tool )?/, '')));
    const seen = tool.effects.filter(({ legs, basis }) => legs.includes('C') && basis !== 'guess');
    return named.length > 0 && tool.kind !== 'toolset' ? named : [...named, ...among(seen.map(({ does }) => does))];
  };
  const actions = actionsByTool.get(tool) ?? read();
  actionsByTool.set(tool, actions);
  return actions;
}

/** Whether a sentence speaks of an action that the tool takes, under whatever name. */
export function describesAction(sentence: string, tool: Tool): boolean {
  return actionsOf(tool).some(({ said, translated }) => said.test(sentence) || translated?.test(sentence));
}

export function namesAnAction(sentence: string): boolean {
  return ACTIONS.some(({ said }) => said.test(sentence));
}

export function sharesAnAction(tool: Tool, other: Tool): boolean {
  return actionsOf(other).some((action) => actionsOf(tool).includes(action));
}

export function hasNoKnownAction(tool: Tool): boolean {
  return tool.kind === 'toolset' || actionsOf(tool).length === 0;
}

/** Whether "destructive" or "irreversible" fits what it does. */
export function cannotBeUndone(tool: Tool): boolean {
  const actions = actionsOf(tool);
  return (
    tool.kind === 'toolset' ||
    actions.some(({ lasts }) => lasts) ||
    tool.effects.some(
      ({ legs, irreversible, execution, steered }) =>
        legs.includes('C') && (execution !== undefined || (actions.length === 0 && (irreversible ?? steered))),
    )
  );
}

/**
 * The tools among `acting` that a clause is about. "Deleting a task" shares a word with `create_task` and with
 * `delete_note`, and is about neither if there is a `delete_task`.
 */
export function toolsMeantBy(clause: string, acting: Tool[], siblings: Tool[]): Tool[] {
  const spelt = acting.filter((tool) => spellsOut(clause, tool));
  if (spelt.length > 0) return spelt;
  const prose = proseOf(clause, siblings);
  const isSaid = (tool: Tool): boolean => {
    const [verb = ''] = wordsOf(tool);
    return describesAction(prose, tool) || (tool.name.toLowerCase().startsWith(verb) && usesWord(prose, verb || '\0'));
  };
  const isActionWord = (word: string): boolean => ACTIONS.some(({ said, done }) => said.test(word) && done.test(word));
  const hasObject = (tool: Tool): boolean => wordsOf(tool).some((word) => !isActionWord(word) && usesWord(prose, word));
  const mentioned = acting.filter((tool) => mentions(clause, tool, siblings));
  const doers = acting.filter(isSaid);
  if (doers.length === 0) {
    const possible = mentioned.filter((tool) => !namesAnAction(prose) || !actionsOf(tool).some(({ lasts }) => lasts));
    // A bare noun, as in "confirm the order", is about making the thing sooner than about undoing it.
    const making = possible.filter(({ name }) => !NAMED_FOR_UNDOING.test(name));
    return making.length > 0 ? making : possible;
  }
  // A better fit takes the promise even if it is not seen to act.
  const rivals = siblings.filter((other) => other.kind !== 'agent' && isSaid(other) && hasObject(other));
  const isBulkOnly = IN_BULK.test(prose) && !/\bor (an?|any|one)\b/i.test(prose);
  const fitsBetter = (other: Tool, tool: Tool): boolean =>
    !hasObject(tool) || (isBulkOnly && NAMED_FOR_BULK.test(other.name) && !NAMED_FOR_BULK.test(tool.name));
  const isOutdone = (tool: Tool): boolean =>
    rivals.some((other) => sharesAnAction(tool, other) && fitsBetter(other, tool));
  // A name such as `manage_task` leaves open what the tool does.
  const isVague = ({ name }: Tool): boolean =>
    /(^|_)(manage|organi[sz]e|handle|process)_|_(manager|action)$/.test(name);
  return [...doers.filter((tool) => !isOutdone(tool)), ...mentioned.filter(isVague)];
}
