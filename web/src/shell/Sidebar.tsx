import { SunMoon, Upload } from "lucide-react";
import { Link, useLocation } from "wouter";

import { addressOf } from "@/lib/address";
import { IconButton } from "@/ui/IconButton";

import { Account } from "./Account";
import { GroupSwitcher } from "./GroupSwitcher";
import { Shortcuts } from "./Shortcuts";
import { toggleTheme } from "./theme";
import { VIEWS } from "./views";
import { Wordmark } from "./Wordmark";

export function Sidebar() {
  const [current] = useLocation();
  return (
    <header className="sidebar">
      <Wordmark />
      <GroupSwitcher />
      <nav aria-label="Views">
        {VIEWS.map(({ name, path, icon: Icon }) => (
          <Link key={path} href={addressOf(path)} aria-current={path === current ? "page" : undefined}>
            <Icon /> {name}
          </Link>
        ))}
      </nav>
      <div className="sidebar-tools">
        <Link href={addressOf("/import")} className="icon-button" aria-label="Import" title="Import">
          <Upload />
        </Link>
        <IconButton icon={SunMoon} label="Switch between light and dark" onClick={toggleTheme} />
        <Shortcuts />
        <Account />
      </div>
    </header>
  );
}
