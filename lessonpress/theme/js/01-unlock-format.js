// Reads what lessonpress/paywall/publish.py writes. An error's message names its words.
Lessonpress.openSlot = async (licence, cache) => {
  if (!crypto.subtle || location.protocol === "file:") throw new Error("key_https");
  const { subtle } = crypto;
  const bytes = (text) => new TextEncoder().encode(text);
  const hex = (data) => Array.from(data, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const fail = (words) => () => Promise.reject(new Error(words));
  const updating = fail("key_updating");

  async function download(path, header, cache) {
    const response = await fetch(new URL(path, Lessonpress.root), { cache }).catch(fail("key_offline"));
    const data = new Uint8Array(await response.arrayBuffer().catch(fail("key_offline")));
    return hex(data.subarray(0, 4)) === hex(bytes(header)) ? data.subarray(4) : updating();
  }

  async function kdf(key, label) {
    const source = await subtle.importKey("raw", key, "HKDF", false, ["deriveBits"]);
    const hkdf = { name: "HKDF", hash: "SHA-256", salt: slots.subarray(0, 16), info: bytes(`v1 ${label}`) };
    return new Uint8Array(await subtle.deriveBits(hkdf, source, 256));
  }

  async function open(key, additionalData, sealed) {
    const aes = await subtle.importKey("raw", await kdf(key, "enc"), "AES-GCM", false, ["decrypt"]);
    const gcm = { name: "AES-GCM", iv: sealed.subarray(0, 12), additionalData };
    return subtle.decrypt(gcm, aes, sealed.subarray(12)).catch(updating);
  }

  function passesCheck() {
    const digits = Array.from(licence, (symbol) => "0123456789ABCDEFGHJKMNPQRSTVWXYZ".indexOf(symbol));
    return digits.length === 28 && !digits.includes(-1) && !digits.reduce((sum, digit) => (sum * 32 + digit) % 1021);
  }

  const file = await download("pro/slots.bin", "LPK\x01", cache);
  const slots = file.subarray(0, -32);
  if (hex(new Uint8Array(await subtle.digest("SHA-256", slots))) !== hex(file.subarray(-32))) return updating();
  const keyId = slots.subarray(16, 24);
  const lengths = 33 + slots[32];
  const live = lengths + 1 + slots[lengths];
  const revoked = live + 76 * new DataView(slots.buffer, slots.byteOffset).getUint32(24);

  const id = (await kdf(bytes(licence), "id")).subarray(0, 16);
  function find(start, end, step) {
    for (let at = start; at < end; at += step) if (id.every((byte, i) => byte === slots[at + i])) return at;
  }
  const slot = find(live, revoked, 76);
  if (!slot) {
    if (find(revoked, slots.length, 16)) throw new Error("key_revoked");
    const couldBeRight = passesCheck() || slots.subarray(lengths + 1, live).includes(licence.length);
    throw new Error(couldBeRight ? "key_unknown" : "key_mistyped");
  }
  const label = new Uint8Array([...slots.subarray(33, lengths), ...keyId]);
  const key = await open(await kdf(bytes(licence), "wrap"), label, slots.subarray(slot + 16, slot + 76));
  const namer = await subtle.importKey("raw", await kdf(key, "name"), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);

  // An edition: the paid files that one content key seals.
  return {
    id: hex(keyId),
    async open(path, cache) {
      const name = new Uint8Array(await subtle.sign("HMAC", namer, bytes(path)), 0, 16);
      return open(key, name, await download(`pro/${hex(keyId)}/${hex(name)}.bin`, "LPF\x01", cache));
    },
  };
};
