//! Headless Chromium, driven through its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::interrupts::eventually;

const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync";

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    tab: Option<Value>,
    calls: u64,
    pub events: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Browser {
    pub fn open(page: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        // Chromium reads commands from descriptor 3, and replies on 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"])
            .args(FLAGS.split_whitespace())
            .args(crate::support::is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Self { process, replies, tab: None, calls: 0, events: Vec::new(), _profile: profile };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.tab = Some(browser.call("Target.attachToTarget", attach)["sessionId"].clone());
        for domain in ["Network", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.go_to(page);
        browser
    }

    pub fn go_to(&mut self, page: &Path) {
        self.value("window.isOld = true");
        let url = format!("file://{}", page.display()).replace('#', "%23");
        self.call("Page.navigate", json!({ "url": url }));
        self.wait_for_page("!window.isOld");
    }

    /// Chromium fails a question that the old page has not answered when it goes, so that is asked again.
    pub fn wait_for_page(&mut self, condition: &str) {
        let params =
            json!({ "expression": format!("document.readyState == 'complete' && {condition}") });
        eventually(|| {
            self.reply("Runtime.evaluate", params.clone())["result"]["result"]["value"] == true
        });
    }

    /// What pasting gives.
    pub fn clipboard(&mut self) -> Value {
        self.value("addEventListener('paste', (it) => window.pasted = it.clipboardData.getData('text/plain'))");
        self.call("Input.dispatchKeyEvent", json!({ "type": "keyDown", "commands": ["paste"] }));
        self.value("window.pasted")
    }

    fn send(&mut self, method: &str, params: Value) -> std::io::Result<()> {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": params });
        self.tab.iter().for_each(|tab| message["sessionId"] = tab.clone());
        write!(self.process.stdin.as_ref().unwrap(), "{message}\0")
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let message = self.reply(method, params);
        assert!(message["error"].is_null(), "{method}: {message}");
        message["result"].clone()
    }

    fn reply(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium ended");
            let message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == self.calls {
                return message;
            }
            self.events.push(message);
        }
    }

    pub fn value(&mut self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "returnByValue": true });
        let reply = self.call("Runtime.evaluate", params);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].clone()
    }

    /// As it is rendered, so hidden text is left out.
    pub fn text(&mut self, selector: &str) -> String {
        let text = self.value(&format!("document.querySelector({selector:?}).innerText"));
        text.as_str().unwrap().to_owned()
    }

    /// With the mouse, so it reaches the element only if nothing covers that.
    pub fn click(&mut self, selector: &str) {
        let centre = self.value(&format!(
            "{{ const it = document.querySelector({selector:?}); it.scrollIntoView({{ block: 'center', inline: 'end' }});
              const box = it.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": centre[0], "y": centre[1], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.tab = None;
        if self.send("Browser.close", json!({})).is_err() {
            let _ = self.process.kill();
        }
        let _ = self.process.wait();
    }
}
