// One stream of version numbers. As a shared worker it serves every tab, since a browser
// allows only six connections to a site.

const SILENCE = 60_000; // the server speaks every 25 seconds
const RETRY = 2_000;

export function listen(url, tell) {
  let source, timer;
  const later = (delay, act) => {
    clearTimeout(timer);
    timer = setTimeout(act, delay);
  };
  function lose() {
    source.close();
    tell(null);
    later(RETRY * (1 + Math.random()), open);
  }
  function close() {
    clearTimeout(timer);
    source?.close();
  }
  function open() {
    close();
    source = new EventSource(url);
    later(SILENCE, lose);
    source.onmessage = (event) => {
      tell(JSON.parse(event.data));
      later(SILENCE, lose);
    };
    source.onerror = lose;
  }
  return { open, close };
}

if ("onconnect" in self) {
  const tabs = new BroadcastChannel("farledge");
  let stream;
  self.onconnect = ({ ports: [port] }) => {
    port.onmessage = ({ data: url }) => {
      port.postMessage("alive");
      if (!url) return;
      // Each new page reopens it: the person may have signed in afresh, or joined a campaign.
      stream ??= listen(url, (versions) => tabs.postMessage(versions));
      stream.open();
    };
  };
}
