// One stream of revision numbers. As a shared worker it serves every tab, since a browser
// allows only six connections to a site.

const SILENCE = 60_000; // the server speaks every 25 seconds
const RETRY = 2_000;

export function listen(url, tell) {
  let source, timer;
  const later = (delay) => {
    clearTimeout(timer);
    timer = setTimeout(open, delay);
  };
  function close() {
    clearTimeout(timer);
    source?.close();
  }
  function open() {
    close();
    source = new EventSource(url);
    later(SILENCE);
    source.onmessage = (event) => {
      tell(JSON.parse(event.data));
      later(SILENCE);
    };
    source.onerror = () => {
      source.close();
      tell(null);
      later(RETRY * (1 + Math.random()));
    };
  }
  return { open, close };
}

if ("onconnect" in self) {
  const tabs = new BroadcastChannel("farledge");
  let stream;
  self.onconnect = ({ ports: [port] }) => {
    // Each new page reopens it: the person may have signed in afresh, or joined a campaign.
    port.onmessage = ({ data: url }) => {
      stream ??= listen(url, (revisions) => tabs.postMessage(revisions));
      stream.open();
    };
  };
}
