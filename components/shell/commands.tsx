"use client";

import { Keyboard, Search } from "lucide-react";
import dynamic from "next/dynamic";
import { useState } from "react";
import { Kbd } from "@/components/ui/badge";
import { Button, IconButton } from "@/components/ui/button";
import { useKeys, type Overlay } from "./use-keys";

const Palette = dynamic(() => import("./palette").then((module) => module.Palette), { ssr: false });
const KeyHelp = dynamic(() => import("./key-help").then((module) => module.KeyHelp), { ssr: false });

export function Commands() {
  const [overlay, setOverlay] = useState<Overlay | null>(null);
  useKeys(setOverlay);
  const close = () => setOverlay(null);
  return (
    <>
      <Button size="sm" icon={Search} className="min-h-7 font-normal" onClick={() => setOverlay("palette")}>
        <span className="text-muted sm:pr-8">Jump to…</span>
        <span aria-hidden className="max-sm:hidden">
          <Kbd>Ctrl K</Kbd>
        </span>
      </Button>
      <IconButton icon={Keyboard} label="Keys" className="max-sm:hidden" onClick={() => setOverlay("help")} />
      {overlay === "palette" && <Palette onClose={close} />}
      {overlay === "help" && <KeyHelp onClose={close} />}
    </>
  );
}
