// The preview's tests need a browser, and no model. They run as one file, so that they share the browser.
import './rendering';
import './repairing';
import './reviewing';
