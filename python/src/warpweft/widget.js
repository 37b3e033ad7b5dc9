// Shows a figure in a notebook, and keeps its scene and the kernel's the same.

/** A drag changes the scene in every frame, so the kernel is told at most once in this many milliseconds. */
const SYNC_INTERVAL = 200;

async function defineElement(model) {
  if (customElements.get("warp-weft")) return;
  const script = await model.widget_manager.get_model(model.get("_script").replace("IPY_MODEL_", ""));
  if (customElements.get("warp-weft")) return;
  document.head.append(Object.assign(document.createElement("script"), { textContent: script.get("source") }));
}

async function render({ model, el }) {
  await defineElement(model);
  const figure = document.createElement("warp-weft");
  const refusal = Object.assign(document.createElement("p"), { role: "alert", hidden: true });
  const style = () => {
    figure.setAttribute("controls", model.get("controls"));
    Object.assign(figure.style, { height: `${model.get("height")}px`, aspectRatio: "auto" });
  };

  // The scene as both sides last had it, by which neither takes its own change for news.
  let agreed;
  // How many times Python has set the scene. One with a lower number is the echo of a message that came too late.
  let revision = 0;
  let timer;
  const send = () => {
    timer = undefined;
    if (!refusal.hidden) return;
    const scene = figure.save();
    if (JSON.stringify(scene) === agreed) return;
    agreed = JSON.stringify(scene);
    model.set("_numbered", { revision, scene });
    model.save_changes();
  };
  const receive = async () => {
    const numbered = model.get("_numbered");
    if (numbered.revision < revision) return;
    revision = numbered.revision;
    const scene = JSON.stringify(numbered.scene);
    if (scene === agreed) return;
    agreed = scene;
    try {
      await figure.load(scene);
      refusal.hidden = true;
      figure.style.display = "";
    } catch (error) {
      // The figure is hidden, since what it still shows is not the kernel's scene.
      Object.assign(refusal, { hidden: false, textContent: error.message });
      figure.style.display = "none";
    }
  };

  figure.addEventListener("change", () => {
    timer ??= setTimeout(send, SYNC_INTERVAL);
  });
  model.on("change:_numbered", receive);
  model.on("change:controls change:height", style);
  style();
  el.append(refusal, figure);
  receive();
  return () => clearTimeout(timer);
}

export default { render };
