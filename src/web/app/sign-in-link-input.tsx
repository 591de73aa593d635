/**
 * Input for pasting a sign-in link. An installed app has no address bar, and on iPhone it does not share the browser's
 * session.
 */
export function SignInLinkInput() {
  return (
    <input
      aria-label="Sign-in link"
      placeholder="Or paste a sign-in link"
      autoComplete="off"
      className="input"
      onChange={({ target }) => {
        const [fragment] = /#code=[\w-]{43}/.exec(target.value) ?? [];
        if (fragment) location.hash = fragment;
      }}
    />
  );
}
