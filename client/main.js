import { connect } from './net/socket.js';
import { startRouter } from './router.js';
import { shell } from './shell.js';
import { mount } from './ui/dom.js';

mount(document.body, shell);
connect();
startRouter();
