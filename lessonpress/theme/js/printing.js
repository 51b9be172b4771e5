// Sets the class `printing`, for CSS rules that apply both in print and in some states on screen.
addEventListener("beforeprint", () => document.documentElement.classList.add("printing"));
addEventListener("afterprint", () => document.documentElement.classList.remove("printing"));
