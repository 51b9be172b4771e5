// Decrypts what lessonpress/paywall/publish.py writes. An error's message is a key in words.yml.
Lessonpress.openSlot = async (licence, cache) => {
  if (!crypto.subtle || location.protocol === "file:") throw new Error("key_https");
  const { subtle } = crypto;
  const bytes = (/** @type {string} */ text) => new TextEncoder().encode(text);
  const hex = (/** @type {Bytes} */ data) => Array.from(data, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const fail = (/** @type {string} */ message) => () => Promise.reject(new Error(message));
  const updating = fail("key_updating");

  /** @param {string} path @param {string} header @param {RequestCache} cache */
  async function download(path, header, cache) {
    const response = await fetch(new URL(path, Lessonpress.root), { cache }).catch(fail("key_offline"));
    const data = new Uint8Array(await response.arrayBuffer().catch(fail("key_offline")));
    return hex(data.subarray(0, 4)) === hex(bytes(header)) ? data.subarray(4) : updating();
  }

  /** @param {BufferSource} key @param {string} label */
  async function kdf(key, label) {
    const source = await subtle.importKey("raw", key, "HKDF", false, ["deriveBits"]);
    const hkdf = { name: "HKDF", hash: "SHA-256", salt: slots.subarray(0, 16), info: bytes(`v1 ${label}`) };
    return new Uint8Array(await subtle.deriveBits(hkdf, source, 256));
  }

  /** @param {BufferSource} key @param {Bytes} additionalData @param {Bytes} sealed */
  async function decrypt(key, additionalData, sealed) {
    const aes = await subtle.importKey("raw", await kdf(key, "enc"), "AES-GCM", false, ["decrypt"]);
    const gcm = { name: "AES-GCM", iv: sealed.subarray(0, 12), additionalData };
    return subtle.decrypt(gcm, aes, sealed.subarray(12)).catch(updating);
  }

  function hasValidChecksum() {
    const digits = Array.from(licence, (symbol) => "0123456789ABCDEFGHJKMNPQRSTVWXYZ".indexOf(symbol));
    return digits.length === 28 && !digits.includes(-1) && !digits.reduce((sum, digit) => (sum * 32 + digit) % 1021);
  }

  const file = await download("pro/slots.bin", "LPK\x01", cache);
  const slots = file.subarray(0, -32);
  if (hex(new Uint8Array(await subtle.digest("SHA-256", slots))) !== hex(file.subarray(-32))) return updating();
  const keyId = slots.subarray(16, 24);
  // Offsets of the allowed key lengths, the 76-byte slots of valid keys, and the 16-byte ids of revoked keys.
  const lengths = 33 + slots[32];
  const live = lengths + 1 + slots[lengths];
  const revoked = live + 76 * new DataView(slots.buffer, slots.byteOffset).getUint32(24);

  const id = (await kdf(bytes(licence), "id")).subarray(0, 16);
  /** @param {number} start @param {number} end @param {number} step */
  function find(start, end, step) {
    for (let at = start; at < end; at += step) if (id.every((byte, i) => byte === slots[at + i])) return at;
  }
  const slot = find(live, revoked, 76);
  if (!slot) {
    if (find(revoked, slots.length, 16)) throw new Error("key_revoked");
    const couldBeRight = hasValidChecksum() || slots.subarray(lengths + 1, live).includes(licence.length);
    throw new Error(couldBeRight ? "key_unknown" : "key_mistyped");
  }
  const label = new Uint8Array([...slots.subarray(33, lengths), ...keyId]);
  const key = await decrypt(await kdf(bytes(licence), "wrap"), label, slots.subarray(slot + 16, slot + 76));
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const nameKey = await subtle.importKey("raw", await kdf(key, "name"), hmac, false, ["sign"]);

  // The paid files that this content key encrypts.
  return {
    id: hex(keyId),
    async open(path, cache) {
      const name = new Uint8Array(await subtle.sign("HMAC", nameKey, bytes(path)), 0, 16);
      return decrypt(key, name, await download(`pro/${hex(keyId)}/${hex(name)}.bin`, "LPF\x01", cache));
    },
  };
};
