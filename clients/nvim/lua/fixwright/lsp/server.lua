-- Starts one server for each repository, and talks to it.
local config = require('fixwright.config')

local M = {}

---@param buffer integer
---@return boolean
local function is_work_file(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  return vim.bo[buffer].buftype == '' and vim.startswith(name, '/') and not name:find('/.git/', 1, true)
end

---@param source integer|string A buffer or a directory.
---@return string?
local function root_of(source)
  return vim.fs.root(source, '.git') or vim.fs.root(source, { 'fixwright.toml', '.fixwright' })
end

---Removes Neovim's default mapping of K, unless another server can hover. Neovim maps K for any server that can, and
---this server attaches to every file.
---@param client vim.lsp.Client
---@param buffer integer
local function unmap_hover_key(client, buffer)
  local others = vim.tbl_filter(function(other)
    return other.name ~= client.name
  end, vim.lsp.get_clients({ bufnr = buffer, method = 'textDocument/hover' }))
  if #others > 0 then
    return
  end
  for _, map in ipairs(vim.api.nvim_buf_get_keymap(buffer, 'n')) do
    if map.lhs == 'K' and map.desc == 'vim.lsp.buf.hover()' then
      vim.keymap.del('n', 'K', { buffer = buffer })
    end
  end
end

local is_bulk = { applyMany = true, applyPhase = true, applyRule = true, applyPolicy = true }

---Code actions run through `M.execute`, as :Fixwright does, so that the plugin's options apply to them too.
---@type table<string, fun(command: lsp.Command, context: table)>
local code_action_commands = {}
for _, name in ipairs(vim.list_extend({ 'apply', 'dismiss' }, vim.tbl_keys(is_bulk))) do
  code_action_commands['fixwright.' .. name] = function(command, context)
    local client = assert(vim.lsp.get_client_by_id(context.client_id))
    if name == 'dismiss' then
      return M.dismiss_with_reason(client, command.arguments[1])
    end
    M.execute(client, name, command.arguments[1])
  end
end

---@param root string
---@param start_options vim.lsp.start.Opts
---@return vim.lsp.Client?
local function start(root, start_options)
  local path, problem = config.server_path()
  if not path then
    if not require('fixwright.build').is_running() then
      vim.notify_once(('fixwright: %s. See :checkhealth fixwright'):format(problem), vim.log.levels.WARN)
    end
    return nil
  end
  local capabilities = vim.lsp.protocol.make_client_capabilities()
  -- Neovim accepts versioned edits, but does not declare the capability.
  capabilities.workspace.workspaceEdit.documentChanges = true
  -- Neovim would show the backslashes of escaped Markdown.
  capabilities.textDocument.hover.contentFormat = { 'plaintext' }
  capabilities.experimental = { fixwright = { inspect = true, save = true, showDiff = true, notice = true } }
  local id = vim.lsp.start({
    name = 'fixwright',
    cmd = { path, 'lsp' },
    root_dir = root,
    capabilities = capabilities,
    init_options = {
      reports = config.options.reports,
      trusted = config.options.trusted,
      newSince = require('fixwright.lsp.new_since_memory').get(root),
    },
    handlers = require('fixwright.lsp.handlers').by_method,
    commands = code_action_commands,
    on_attach = unmap_hover_key,
    on_exit = vim.schedule_wrap(function(_, _, client_id)
      require('fixwright.lsp.diagnostics').forget(client_id)
      require('fixwright.lsp.findings').forget(client_id)
    end),
  }, start_options)
  return id and vim.lsp.get_client_by_id(id)
end

---@return vim.lsp.Client[]
function M.clients()
  return vim.tbl_filter(function(client)
    return not client:is_stopped()
  end, vim.lsp.get_clients({ name = 'fixwright' }))
end

---@param buffer integer
function M.attach(buffer)
  if not is_work_file(buffer) then
    return
  end
  -- A directory with no root marker, such as .git, has a server only if a command started one there.
  local enclosing = vim.iter(M.clients()):find(function(client)
    return vim.fs.relpath(client.root_dir, vim.api.nvim_buf_get_name(buffer)) ~= nil
  end)
  local root = root_of(buffer) or enclosing and enclosing.root_dir
  if root then
    start(root, { bufnr = buffer })
    if not vim.bo[buffer].modified then
      require('fixwright.lsp.buffers').remember_disk(buffer)
    end
    require('fixwright.lsp.buffers').await_deferred_write(buffer)
  end
end

function M.attach_all()
  vim.iter(vim.api.nvim_list_bufs()):filter(vim.api.nvim_buf_is_loaded):each(M.attach)
end

function M.restart()
  for _, client in ipairs(M.clients()) do
    client:stop()
  end
  M.attach_all()
end

---Returns the client for the current buffer, or else for the working directory. Starts its server if necessary.
---@return vim.lsp.Client?
function M.current()
  local directory = vim.fn.getcwd()
  local client = start(is_work_file(0) and root_of(0) or root_of(directory) or directory, { attach = false })
  if not client or client.initialized then
    return client
  end
  local ready = vim.wait(5000, function()
    return client.initialized == true
  end, 10)
  M.attach_all()
  return ready and client or nil
end

---@param client vim.lsp.Client
---@param command string The command's name, without the prefix `fixwright.`.
---@param argument? table
---@param on_success? fun() Runs after the command has succeeded and the findings are up to date.
function M.execute(client, command, argument, on_success)
  argument = vim.tbl_extend('keep', vim.empty_dict(), argument or {}, { confirm = is_bulk[command] })
  -- A manual fix is already in the file and only needs committing, so the `commit` option does not apply to it.
  if not config.options.commit and vim.startswith(command, 'apply') and argument.option ~= 'manual' then
    argument.commit = false
  end
  require('fixwright.lsp.findings').forget(client.id)
  local params = { command = 'fixwright.' .. command, arguments = { argument } }
  -- The server reports the outcome, even a refusal, in a `fixwright/notice`.
  client:request('workspace/executeCommand', params, function(refusal)
    if on_success and not refusal then
      on_success()
    end
  end)
end

---@param client vim.lsp.Client
---@param argument { id: string, shared?: boolean }
function M.dismiss_with_reason(client, argument)
  vim.ui.input({ prompt = 'Why is it dismissed? ' }, function(reason)
    if reason then
      M.execute(client, 'dismiss', vim.tbl_extend('force', argument, { reason = reason }))
    end
  end)
end

return M
