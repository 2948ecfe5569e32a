import { render } from 'preact';
import { App } from './app.js';
import { followVault } from './data/live.js';
import { followAddress } from './data/route.js';
import { followTheme } from './data/theme.js';
import './styles/base.css';
import './styles/frame.css';
import './styles/panels.css';
import './styles/concept.css';

followAddress();
followTheme();
followVault();
const root = document.getElementById('app');
if (root) render(<App />, root);
