// Runs first, in any browser, so it keeps to the JavaScript of 2009. While the rest loads, it asks
// for the reader's catalogue and opens the socket, or says that the browser is too old.

(function () {
  var root = document.documentElement;
  var languages = JSON.parse(root.getAttribute('data-languages') || '{}');
  var folder = /** @type {HTMLScriptElement} */ (document.getElementById('welcome')).src;

  function remembered() {
    try {
      return localStorage.getItem('lastmove:' + location.pathname.replace(/[^/]*$/, ':language'));
    } catch (_) {
      return null;
    }
  }

  function choose() {
    var tags = [remembered() || ''].concat(navigator.languages || navigator.language);
    var tag = '';
    while (tags.length > 0) {
      for (tag = tags.shift() || ''; tag; tag = tag.replace(/-?[^-]*$/, '')) {
        if (languages[tag]) return tag;
      }
    }
    return 'en';
  }

  // The server's policy lets a socket go anywhere, since behind a proxy it cannot know this host.
  // A second policy can only narrow it. None can name an IPv6 address.
  function confineSockets() {
    var policy = document.createElement('meta');
    policy.httpEquiv = 'content-security-policy';
    policy.content = "connect-src 'self' " + location.origin.replace('http', 'ws');
    if (/^[a-z\d.-]+$/.test(location.hostname)) document.head.appendChild(policy);
  }

  function openSocket() {
    try {
      return new WebSocket(folder.replace(/^http(.*)static\/.*/, 'ws$1ws'));
    } catch (_) {
      // `net/socket.js` tries again, and says what is wrong.
      return null;
    }
  }

  // A shared link has a path of its own, and names the route that it stands for.
  var base = /** @type {HTMLBaseElement | null} */ (document.querySelector('base[data-route]'));
  if (base) {
    base.setAttribute('href', base.href);
    history.replaceState(null, '', base.href + base.getAttribute('data-route'));
  }

  var language = choose();
  var catalogue = folder.replace(/[^/]*$/, 'locales/' + language + '.json?first');
  var link = document.createElement('link');
  var request = new XMLHttpRequest();

  // The last that Safari, Firefox and Chrome gained of what the page needs.
  if (window.HTMLDialogElement && 'findLast' in [] && CSS.supports('height', '1svh')) {
    root.setAttribute('data-language', language);
    link.rel = 'preload';
    link.as = 'fetch';
    link.crossOrigin = '';
    link.href = catalogue;
    document.head.appendChild(link);
    confineSockets();
    Reflect.set(window, 'firstSocket', openSocket());
    return;
  }
  request.onload = function () {
    var words = JSON.parse(request.responseText);
    /** @param {string} key */
    var t = function (key) {
      return words[key];
    };
    root.lang = t('format.locale');
    document.body.className = 'too-old';
    document.body.textContent = t('shell.too_old');
  };
  request.open('GET', catalogue);
  request.send();
})();
