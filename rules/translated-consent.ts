// Promises to ask first, in languages other than English.
import { anyOf, pattern } from './patterns';

/** Spanish, Portuguese, French, Italian, German, Turkish, Vietnamese, Chinese, Japanese, Korean, Russian, Polish, Indonesian and Thai. The next adds Dutch, Ukrainian and Arabic. */
const PROMISES_IN_OTHER_WORDS =
  /\b(sin|sem|sans|senza|antes|avant|prima|solo|sólo|somente|apenas|pid[ea]|pedí|peça|demande[rz]?|chiedi)\b[^.\n]{0,60}\b(confirmaci[oó]n|confirmação|confirme\b|confirmation\b|conferma)|\bconfirm(a|ar|e|ez|á)\b[^.\n]{0,60}\b(antes|avant)\b|\b(vor|bevor|ohne|erst nach)\b[^.\n]{0,60}bestätig|önce[^.\n]{0,60}onay|onay[^.\n]{0,30}önce|(đợi|chờ|hỏi|sau khi)[^.\n]{0,40}xác nhận|(用户|用戶|使用者|ユーザー)[^。\n]{0,12}(确认|確認|承認)|(取得|[获獲]得|[徵征]得|得到)[^。\n]{0,6}(同意|确认|確認)|사용자[^.\n]{0,12}(확인을 받|승인)|(запрос|запраш|спрос|спраш|получ|дожд|без |только (после|с|при) )[^.\n]{0,40}подтвержден|\b(popro[sś]|bez|uzyskaj)[^.\n]{0,30}potwierdzeni|\b(minta|tanpa|tunggu)\b[^.\n]{0,30}(konfirmasi|persetujuan)|ยืนยัน[^\n]{0,30}ก่อน/i;
const MORE_IN_OTHER_WORDS = anyOf(
  /\b(solicit[ae]r?|pedir|esper[ae]r?|aguard[ae]r?|obt[eé]n(ga|ha|er|ez|ir)?|requiere|requer|exige|attend(s|ez|re)|richiedi|attendi)\b[^.]{0,40}\b(confirmaci[oó]n|confirmação|aprobaci[oó]n|aprovação|autorizaci[oó]n|autorização|conferma\b|(la|une|sa) (confirmation|validation))/,
  /\b(cuando|si|hasta que|una vez que|después de que|quando|se|após|depois que|até que) (el|o|l') ?(usuario|usuário|cliente|paciente|utente) (lo |haya |ha )?(confirm|conferm|aprueb|aprov|acept|aceit)/,
  /\bconfirm(a|ar|e|ez|á) [^.]{0,40}\b(con el|com o|avec l')\s?(usuario|usuário|cliente|paciente|utilisateur)|\bantes de\b[^.]{0,70}\bconfirm(a|ar|á)\b/,
  /\b(frage?|bitte|hole?|warte)\b[^.]{0,50}(bestätigung|zustimmung|freigabe)|\b(vraag|zonder)\b[^.]{0,40}(bevestiging|toestemming)/,
  /xác nhận[^.]{0,50}trước khi|trước khi[^.]{0,60}xác nhận|(khi|nếu) (khách( hàng)?|người dùng) (đã )?(xác nhận|đồng ý)/,
  /\bkonfirmasi\b[^.]{0,50}\b(sebelum|dulu|dahulu)\b|\bsebelum\b[^.]{0,60}\bkonfirmasi|kullanıcı[^.]{0,40}onay\S* (al|iste|bekle)|onay\S* (almadan|olmadan)/,
  /前[^。]{0,20}(用[户戶]|使用者|客[户戶]|ユーザー)[^。]{0,10}(确认|確認|同意)|二次[确確][认認]|(確認|承認|許可|同意)を(取|得|求)|(확인|동의|승인)[을를]? ?(받|구하|요청)/,
  /(запит|отрима|дочека)[^.]{0,40}підтвердж|после (явного )?подтвержден|(اطلب|بدون|دون|بعد)[^.]{0,20}(تأكيد|موافقة)/,
);
/** Putting a question to the user, and a word for "before", make a promise in either order. */
const ASKS_THE_USER = anyOf(
  /\b(pregunta|pergunt[ae]|chiedi|demande[rz]?)\b.{0,30}\b(segur[oa]|certeza|sicur[oa]|sûr)|\bconfirm(a|ar|e|ez|á)\b.{0,80}\b(con|com|avec) (el |o |l')?(usu[aá]rio|cliente?|utilisateur)/,
  /(询问|詢問|征求|徵求)用[户戶]\W*$|사용자(에게|와).{0,12}(확인|물어)|ユーザーに.{0,8}確認|(уточни|спроси|согласуй)\S* (у|с) пользовател|先(确认|確認)\W*$/,
);
const BEFOREHAND = /\b(antes|avant|prima)\b|前|전에|перед|прежде/i;
const ASKS_BEFOREHAND = pattern`^(?=.*${ASKS_THE_USER})(?=.*${BEFOREHAND})|\b(nach|ohne) (Rückfrage|Rücksprache|Zustimmung|Freigabe)`;
const WAIVES =
  /\b(no|não) (pidas|solicites|peça|solicite|esperes|necesitas|es necesario|precisa)|không cần|无需|無需|不需要|不要(询问|等待)|не (спрашивай|запрашивай|нужно|требуется)/i;

export function promisesInAnotherLanguage(sentence: string): boolean {
  return (
    [PROMISES_IN_OTHER_WORDS, MORE_IN_OTHER_WORDS, ASKS_BEFOREHAND].some((each) => each.test(sentence)) &&
    !WAIVES.test(sentence)
  );
}
