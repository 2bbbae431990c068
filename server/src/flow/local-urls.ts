const LOCAL_HOST =
  /^https?:\/\/(\u{fffc}|([\w-]+|(127|169\.254)(\.\d+)+|0\.0\.0\.0|\[::1\]|[\w.-]+\.(localhost|svc|cluster\.local|(docker|google)\.internal))([:/?\u{fffc}]|$))/iu;
const LOOPBACK = /^https?:\/\/(localhost|127(\.\d+)+|\[::1\])([:/?\u{fffc}]|$)/iu;

/** Loopback, a name on a private container network, or a host that is not known. */
export function isLocalUrl(url: string): boolean {
  return LOCAL_HOST.test(url);
}

/** A setting's default says what kind of host the setting names. */
export function areLoopback(urls: string[]): boolean {
  const known = urls.filter((url) => !/^(None|\u{fffc})/u.test(url));
  return known.length > 0 && known.every((url) => LOOPBACK.test(url));
}
