import "./shell.css";

import { Compass } from "lucide-react";
import { Suspense } from "react";
import { Route, Switch, useLocation } from "wouter";

import { ThreadDrawer } from "@/memory/ThreadDrawer";
import { Empty, Loading } from "@/ui/States";
import { Toast } from "@/ui/Toast";
import { Import } from "@/views/import/Import";

import { Boundary } from "./Boundary";
import { Sidebar } from "./Sidebar";
import { VIEWS } from "./views";

export function Shell() {
  const [path] = useLocation();
  return (
    <div className="shell">
      <a className="skip-link" href="#view">
        Skip to the content
      </a>
      <Sidebar />
      <main id="view" key={path} tabIndex={-1}>
        <Boundary>
          <Suspense fallback={<Loading />}>
            <Switch>
              {VIEWS.map(({ path, View }) => (
                <Route key={path} path={path}>
                  <View />
                </Route>
              ))}
              <Route path="/import" component={Import} />
              <Route>
                <Empty icon={Compass} title="There is no such page">
                  Choose a view from the navigation.
                </Empty>
              </Route>
            </Switch>
          </Suspense>
          <ThreadDrawer />
        </Boundary>
      </main>
      <Toast />
    </div>
  );
}
