// Puts the words that promises and limits are made of into English, so that one grammar reads every language.

/** Each English word, and what stands for it. `*` is any ending, and of two that start at one place the first listed wins. */
const GLOSSARY: Record<string, string> = {
  'no need to': `no (?:es necesario|hace falta|necesitas)|não (?:precisa|é necessário)|inutile de|không cần|tidak perlu|не (?:нужно|требуется|надо)|无需|無需|不需要|不用|不必|不要です|필요 없|gerek yok`,
  'read-only': `(?:s[oó]lo|solamente|somente|apenas)(?: de| [^ ]+ de)? (?:lectura|leitura)|lecture seule|sola lettura|nur lese*|только (?:для )?чтени*|chỉ đọc|只读|唯讀|読み取り専用|읽기 전용`,
  'if unclear': `nếu (?:không|thiếu|(?:có|tìm thấy) nhiều)|si (?:falta*|no|hay (?:vari[oa]s|dudas?|más de))|se (?:falta*|não|houver (?:dúvidas?|vári[oa]s|mais de))|en caso de duda|jika (?:tidak|belum)|если (?:не|есть сомнени*|несколько)|ambígu*|ambigü*|不明确|不明確|不清楚|不确定|缺少|不明な|불명확|모호`,
  confirmation: `confirmaci[oó]n|confirmaç(?:ão|ões)|confirmarea|aproba(?:ci[oó]n|rea)|aprovação|autoriza(?:ci[oó]n|ção)|consentim*|permiso|permissão|visto bueno|(?:el|o|su|tu|seu) ok|(?:la|une|sa) (?:confirmation|validation)|autorisation|approbation|conferma|bestätigung|zustimmung|freigabe|rückfrage|rücksprache|bevestiging|toestemming|potwierdzeni*|zgod[yę]|onay(?:ı|ını|ı?n[ıa]z*)?|persetujuan|подтверждени*|підтвердженн*|согласи[еяю]|同意|批准|承認|許可|승인|동의|تأكيد|موافقة|تایید|تأیید|पुष्टि|अनुमति|คำยืนยัน`,
  'get confirmation': `二次[确確][认認]|確認を[取得求]|확인[을를]? ?(?:받|구하|요청)`,
  confirm: `confirm(?:a|ar|e|en|es|ez|er|á|ă|ou|ó)|(?:haya|ha|tenha|tiver) confirmado|conferm(?:are|i|ato)|aprueb[ae]|aprov(?:ar|e|ou)|acept[ae]|aceit(?:e|ar)|(?:esté|está|estiver) de ac(?:ue|o)rdo|bestätig(?:t|en|e)|onayla*|konfirmasi|mengonfirmasi|setuju|xác nhận|đồng ý|подтверд(?:ит|ил)*|确认|確認|ยืนยัน`,
  sure: `segur[oa]|certeza|sicur[oa]|sûr`,
  ask: `pid[ae]*|ped(?:ir|í|ís)|peça|solicit(?:a|ar|e|es|á|ă)|pregunt*|pergunt*|demande[rz]?|(?:ri)?chied*|frage?|vraag|popro[sś]|cere|iste*|minta|tanyakan|hỏi|yêu cầu|запро[сш]*|запраш*|спро[сш]*|спраш*|уточни*|согласуй*|запит*|询问|詢問|[征徵]求|물어|اطلب|ขอ`,
  wait: `esper(?:a|ar|e|es|á)|aguard*|attend(?:s(?= (?:la|une|sa) )|ez|re|i)|warte*|așteaptă|bekle*|tunggu|đợi|chờ|дожд*|дочека*|等待|待っ|기다`,
  get: `obt[eé]n(?:ga|ha|er|ez|ir)?|requiere|requer|exige|hol|uzyskaj|al(?:ın|malısın)|получ*|отрима*|取得|[获獲徵征]得|得到|を[取得求]|받`,
  before: `antes(?: de(?: que)?)?|avant(?: de)?|prima di|bevor|vor|voordat|înainte(?: de)?|przed|önce|sebelum|trước(?: khi)?|перед|прежде|之?前(?![往端面述])|전에|قبل|पहले|ก่อน`,
  first: `primero|primeiro|d'abord|zuerst|eerst|najpierw|dulu|dahulu|сначала|먼저`,
  after: `después de(?: que)?|una vez que|após|depois (?:de|que)|après|dopo|nach|după|sonra|setelah|sau khi|после|після|之?[后後]|[뒤후]에|بعد|หลังจาก`,
  until: `hasta que|até que|jusqu'à|finché|până|пока не`,
  unless: `a menos que|a no ser que|salvo que|sauf si|kecuali|trừ khi|除非`,
  without: `sin(?: que)?|sem(?: que)?|sans|senza|ohne|zonder|fără|bez|almadan|olmadan|tanpa|без|未经|未經|なしに|없이|بدون|دون`,
  when: `cuando|quando|lorsque|quand|wenn|dacă|jika|nếu|khi|если|когда|如果|場合|경우`,
  only: `s[oó]lo|solamente|únicamente|somente|apenas|uniquement|seulement|soltanto|nur|alleen|doar|tylko|sadece|yalnızca|hanya|chỉ(?: được)?|только|лише|[只仅僅](?:能|允许|可以|可)?|のみ|だけ|فقط|केवल`,
  never: `nunca|jam[aá]s|jamais|não(?: (?:deve|pode))?|nu (?:pot|poți|ai voie să)|no (?:debes|puedes)|(?:está |é )?pro(?:h)?ibido|non (?:devi|puoi)|niemals|keine|nooit|niciodată|nigdy|asla|jangan|dilarang|không(?: được| bao giờ)?|никогда(?: не)?|запрещ*|нельзя|не|禁止|严禁|嚴禁|不要|不得|不能|不可|不允许|금지|절대|ห้าม`,
  'is not': `不是|不为|不為|不等于|不等於`,
  status: `状态|狀態`,
  approved: `(?:审核|審核|审批|審批)通[过過]`,
  paid: `已(?:支付|付款)`,
  balance: `余额|餘額`,
  always: `siempre|sempre|toujours|immer|selalu|luôn|всегда`,
  explicitly: `expl[ií]cita*|explícit[oa]s?|explicitement|esplicit*|expresamente|ausdrücklich|явн*|明确|明確|明示的|명시적`,
  with: `con|com|avec|mit|dengan|với`,
  the: `el|los|las|le|les|il|der|dem|den`,
  user: `usu[aá]ri[oa]|cliente|paciente|utilisateur|utente|(?:be)?nutzers?|kunden?|gebruiker|utilizator*|użytkownik*|kullanıcı*|pengguna|pelanggan|người dùng|khách(?: hàng)?|пользовател*|користувач*|клиент*|用[户戶]|客[户戶]|使用者|ユーザー|사용자|고객|المستخدم|کاربر|उपयोगकर्ता|ผู้ใช้|ลูกค้า`,
  identity: `identidade?|identité|identità|identitatea|danh tính|личност*|身份`,
  verify: `verifi(?:ca|car|que|cá)|vérifie[rz]?|valid(?:a|ar|e|á)|xác minh|провер(?:ь|яй)*|验证|驗證|核实`,
  administrators: `administrador(?:es)?|administrateurs?|администратор*|管理[员員者]|관리자`,
  outside: `fuera del?|fora d[aeo]|en dehors d[eu]|außerhalb|за пределами`,
  folder: `carpeta|directorio|diretório|dossier|répertoire|verzeichnis|thư mục|папк*|目录|目錄`,
  data: `datos|dados|données|daten|dữ liệu|данны*|数据|數據`,
  commands: `comandos?|commandes?|befehle?|команд[ыу]|命令`,
  destructive: `destructiv[oa]s?|destrutiv[oa]s?|peligros[oa]s?|perigos[oa]s?|irrevers[ií]ve*|опасн*|разрушительн*|деструктивн*|危险|危險`,
  use: `us(?:a|ar|á)|(?<=(?:no|nunca) )uses|utili(?:ces|zar?)|llam(?:a|ar|es|e)|cham(?:e|ar)|gunakan|sử dụng|используй*|вызывай*|使用|调用|調用|呼叫`,
  run: `ejecut*|executar?|exécute*|ausführ*|jalankan|выполня*|执行|執行|実行|실행`,
  reveal: `revel(?:es|e|ar)|divulg(?:a|ar|ues?)|dezvălui*|раскрыва*|泄露|透露`,
  delete: `elimin(?:a|ar|es?|en|ación|are)|borr(?:a|ar|es?)|exclu(?:a|ir|são)|apag(?:ar|ue)|deletar|remover|supprim*|lösch*|șterg*|usu[nwń]*|sil(?:me|in)*|(?:meng)?hapus|x[oó][aá]|удал*|[删刪]除|削除|삭제|ลบ|حذف`,
  send: `env[ií][aeo]*|(?:d')?envo(?:yer|yez|ie|i)|invi(?:a|are|o)|(?:ver)?senden|trimite*|wysł*|gönder*|kirim*|mengirim*|gửi|отправ*|[发發]送|送信|전송|발송|إرسال`,
  booking: `reservas?|agendamento|réservation|prenotazion*|buchung|rezerv(?:asyon|are)*`,
  book: `reservar|agend(?:ar|es?)|réserv*|prenot*|buchen|đặt (?:lịch|phòng|vé|bàn)|брониров*|预[约订]|預[約訂]|予約|예약|จอง`,
  save: `guard(?:ar?|es)|salv(?:ar|e)|registr(?:ar?|es?)|enregistr*|speicher*|kaydet*|simpan|menyimpan|lưu|сохран*|保存|저장`,
  create: `cre(?:ar?|es)|cri(?:ar|e)|créer|erstell*|anleg*|oluştur*|membuat|tạo|созда*|创建|建立|作成|생성`,
  modify: `a[ct]+uali[zc](?:ar?|es?)|modifi(?:car?|ques?|er|ez)|alter(?:ar|es?)|aggiorn*|aktualisier*|änder*|güncelle*|mengubah|cập nhật|измен*|修改|更新|写入|変更|수정`,
  payment: `pago|pagamento|compra|paiement`,
  pay: `compr(?:ar|es)|pag(?:ar?|ues?)|acheter|bezahl*|bestell*|thanh toán|đặt hàng|оплат*|支付|下单|購入|결제|주문`,
  cancel: `cancel(?:ar?|es?|ación|amento)|annul(?:er|ez|are)|stornier*|[iİ]ptal|batal*|membatalkan|h[uủ][yỷ]|отмен*|取消|キャンセル|취소|ยกเลิก`,
  refund: `reembols*|rembours*|退款|返金|환불`,
  publish: `publi(?:car?|ques?|er|ez)|veröffentlich*|опублик*|[发發][布佈]`,
};

/** In these scripts a word is matched whole. In the others it runs on into its neighbours or its endings. */
const LETTER = String.raw`[\wß-ɏЀ-ӿḀ-ỿ]`;
const UNSPACED = /[\p{sc=Arabic}\p{sc=Devanagari}\p{sc=Thai}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Han}\p{sc=Hangul}]/u;
/** Between the alternatives of an entry, and not inside a group of one of them. */
const OR = /\|(?![^()]*(?:\([^()]*\)[^()]*)*\))/;
const ENGLISH = Object.keys(GLOSSARY);
const ANY_WORD = new RegExp(Object.values(GLOSSARY).map(groupOf).join('|'), 'gi');
/** Chinese puts the condition of "only if" first, and marks where the action starts. */
const CONDITION_FIRST =
  /(?:只有|[仅僅][当當在])(.{2,80}?)[，,]? ?才(?:能够|能夠|能|可以|可|允许|允許)?([^，,。；;]{2,80})/;
const IS_ENGLISH =
  /\b(the|and|you|your|with|that|this|before|must|never|only|when|if|is|are|not|of|from|should|ask|after)\b/i;
/** Marks a sentence whose words are English, and whose order may not be. */
const GLOSSED = ' ¶';

function groupOf(entry: string): string {
  const words = entry.replaceAll('*', `${LETTER}*`).split(OR);
  const spaced = words.filter((word) => !UNSPACED.test(word)).join('|');
  const others = words.filter((word) => UNSPACED.test(word));
  return `(${[...(spaced ? [`(?<!${LETTER}|\\w[./-])(?:${spaced})(?!${LETTER})`] : []), ...others].join('|')})`;
}

/** Word for word. Names with an underscore, and words that no rule reads, stay as they are. */
export function inEnglish(text: string): string {
  return text
    .replace(ANY_WORD, (_, ...groups: unknown[]) => ` ${ENGLISH[groups.findIndex(Boolean)] ?? ''} `)
    .replace(/ +/g, ' ')
    .trim();
}

export function glossed(sentence: string): string {
  const gloss = IS_ENGLISH.test(sentence)
    ? sentence
    : inEnglish(sentence.replace(CONDITION_FIRST, ' only $2 when $1 '));
  // These are too short to tell a language by, so they count only beside another word of the glossary.
  return gloss === sentence
    ? sentence
    : gloss.replace(/\b(no|nu|non) (?=[a-z]+\b)(?!need)/gi, 'never ').replace(/\b(si|se) (?=(the|o) user)/gi, 'when ') +
        GLOSSED;
}

export function isGlossed(sentence: string): boolean {
  return sentence.endsWith(GLOSSED);
}
